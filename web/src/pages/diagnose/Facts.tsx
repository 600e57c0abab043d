import { type Column, cell, columnLabel } from "../../components/columns.tsx";
import type { Row } from "../../lib/api.ts";

/** One row's values under their names. Unknown ones are left out. */
export function Facts({ row, columns }: { row: Row; columns: (string | Column)[] }) {
  return (
    <dl class="facts">
      {columns
        .map((column): Column => (typeof column === "string" ? { key: column } : column))
        .filter(({ key, render }) => render || (row[key] ?? null) !== null)
        .map((column) => (
          <div key={column.key} class={column.wrap ? "wide" : undefined}>
            <dt>{columnLabel(column)}</dt>
            <dd>{cell(column, row)}</dd>
          </div>
        ))}
    </dl>
  );
}
