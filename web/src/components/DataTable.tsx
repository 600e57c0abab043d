import { Download } from "lucide";
import type { Answer, Resource, Row } from "../lib/api.ts";
import { setParams, useParams } from "../lib/url.ts";
import { Icon } from "./Icon.tsx";
import { Loaded } from "./Loaded.tsx";
import { type Paging, Table, type TableProps } from "./Table.tsx";

interface CsvLinkProps {
  of: Resource<unknown>;
  label?: string;
  /** A list beside the answer's rows, to download in their place. */
  section?: string;
  /** Downloads every page, not only the one asked for. */
  allPages?: boolean;
}

export function CsvLink({ of, label = "CSV", section, allPages }: CsvLinkProps) {
  const url = new URL(of.url, origin);
  url.searchParams.set("format", "csv");
  if (section) url.searchParams.set("section", section);
  if (allPages) for (const name of ["limit", "offset"]) url.searchParams.delete(name);
  return (
    <a
      class="csv"
      href={url.href}
      download={`${section ?? url.pathname.split("/").at(-1)}.csv`}
      aria-label={`Download ${label}`}
    >
      <Icon of={Download} size={14} />
      {label}
    </a>
  );
}

/** Sorting and paging by the server, kept in the URL. Pass it to `useReport` and to `DataTable`. */
export function useServerPaging(defaultSort: string, limit = 25): Paging {
  const params = useParams();
  return { sort: params.get("sort") ?? defaultSort, offset: Number(params.get("offset")), limit };
}

interface DataTableProps extends Omit<TableProps, "rows" | "columns" | "server" | "footer"> {
  report: Resource<Answer>;
  /** By default, every column of the answer. */
  columns?: TableProps["columns"];
  paging?: Paging;
  /** Leaves out of view the rows that would only be noise. The CSV has them all. */
  keep?: (row: Row) => boolean;
}

const keepInUrl = ({ sort, offset }: Paging) => setParams({ sort, offset: offset || null });

/** A report's rows, with loading, error and empty states and a CSV download. */
export function DataTable({ report, columns, paging, keep, ...table }: DataTableProps) {
  return (
    <Loaded of={report}>
      {({ rows, total_rows = rows.length }) => (
        <Table
          {...table}
          rows={keep ? rows.filter(keep) : rows}
          columns={columns ?? Object.keys(rows[0] ?? {})}
          server={paging && { ...paging, total: total_rows, onChange: keepInUrl }}
          footer={<CsvLink of={report} allPages={paging !== undefined} />}
        />
      )}
    </Loaded>
  );
}
