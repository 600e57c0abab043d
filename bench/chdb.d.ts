// What the benchmark uses of chdb, so that checking types needs no download of ClickHouse.
declare module "chdb" {
  export class Session {
    constructor(directory: string);
    query(sql: string, format?: string): string;
    cleanup(): void;
  }
}
