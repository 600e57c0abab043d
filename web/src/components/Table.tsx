import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight } from "lucide";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Row } from "../lib/api.ts";
import { formatNumber } from "../lib/format.ts";
import { navigate } from "../lib/url.ts";
import { type Column, cell, columnLabel } from "./columns.tsx";
import { Icon } from "./Icon.tsx";
import { Empty } from "./Loaded.tsx";

/** Which rows are in view. `sort` is a column, with `-` before it for descending. */
export interface Paging {
  sort?: string;
  offset: number;
  limit: number;
}

export interface TableProps {
  rows: Row[];
  /** A name alone takes the default heading and format. */
  columns: (string | Column)[];
  /** The order at first, such as `-slot_hours`; by default that of `rows`. */
  sort?: string;
  pageSize?: number;
  /** Given where `rows` is one page that the server has sorted. */
  server?: Paging & { total: number; onChange: (paging: Paging) => void };
  /** Where a click on a row leads. Put the same link in a cell for the keyboard. */
  rowLink?: (row: Row) => string;
  empty?: ComponentChildren;
  footer?: ComponentChildren;
}

function sorted(rows: Row[], sort: string | undefined): Row[] {
  if (!sort) return rows;
  const key = sort.replace(/^-/, "");
  const direction = key === sort ? 1 : -1;
  return rows.toSorted((first, second) => {
    const [a, b] = [first[key] ?? null, second[key] ?? null];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return direction * (typeof a === "number" ? a - Number(b) : String(a).localeCompare(String(b)));
  });
}

function GroupHeadings({ columns }: { columns: Column[] }) {
  const starts = columns.flatMap(({ group }, at) => (at > 0 && group === columns[at - 1]?.group ? [] : [at]));
  return (
    <tr class="groups">
      {starts.map((start, at) => {
        const group = columns[start]?.group;
        const span = (starts[at + 1] ?? columns.length) - start;
        return group ? (
          <th key={start} scope="colgroup" colSpan={span} class="group-start">
            {group}
          </th>
        ) : (
          <td key={start} colSpan={span} />
        );
      })}
    </tr>
  );
}

interface HeadingProps {
  column: Column & { classes: string };
  sort?: string;
  onSort: (sort: string) => void;
}

function Heading({ column, sort, onSort }: HeadingProps) {
  const [up, down] = [column.key, `-${column.key}`];
  const order = sort === up ? "ascending" : sort === down ? "descending" : undefined;
  const descendNext = order ? order === "ascending" : column.classes.includes("number");
  return (
    <th scope="col" class={column.classes} aria-sort={order}>
      <button type="button" onClick={() => onSort(descendNext ? down : up)}>
        {columnLabel(column)}
        {order && <Icon of={order === "ascending" ? ArrowUp : ArrowDown} size={12} />}
      </button>
    </th>
  );
}

function Pager({ offset, limit, total, onMove }: Paging & { total: number; onMove: (to: number) => void }) {
  if (total <= limit && offset === 0) return <span>{total === 1 ? "1 row" : `${total} rows`}</span>;
  const end = Math.min(offset + limit, total);
  return (
    <span class="inline">
      <button
        type="button"
        class="icon-button"
        aria-label="Previous page"
        disabled={offset === 0}
        onClick={() => onMove(Math.max(0, offset - limit))}
      >
        <Icon of={ChevronLeft} />
      </button>
      <span aria-live="polite">
        {formatNumber(offset + 1)}–{formatNumber(end)} of {formatNumber(total)}
      </span>
      <button
        type="button"
        class="icon-button"
        aria-label="Next page"
        disabled={end === total}
        onClick={() => onMove(end)}
      >
        <Icon of={ChevronRight} />
      </button>
    </span>
  );
}

/** A column of nothing but unknowns is told by its name. */
function holdsNumbers({ key }: Column, rows: Row[]): boolean {
  const known = rows.find((row) => (row[key] ?? null) !== null);
  return known ? typeof known[key] === "number" : /slot|seconds|bytes|cost|share|change|previous/.test(key);
}

function withClasses(given: TableProps["columns"], rows: Row[]) {
  const columns = given.map((column): Column => (typeof column === "string" ? { key: column } : column));
  return columns.map((column, at) => ({
    ...column,
    classes: [
      holdsNumbers(column, rows) ? "number" : "",
      column.wrap ? "wrap" : "",
      column.elastic ? "elastic" : "",
      column.group && column.group !== columns[at - 1]?.group ? "group-start" : "",
    ].join(" "),
  }));
}

function followRow(event: MouseEvent, url: string) {
  const onControl = event.target instanceof Element && event.target.closest("a, button");
  if (!onControl && getSelection()?.isCollapsed) navigate(url);
}

/** Sorted, paged rows. To show a report, use `DataTable`, which adds its states and its CSV. */
export function Table({ rows, server, rowLink, pageSize = 10, ...props }: TableProps) {
  const [local, setLocal] = useState<Paging>({ sort: props.sort, offset: 0, limit: pageSize });
  if (rows.length === 0) return <Empty>{props.empty}</Empty>;
  const offset = local.offset < rows.length ? local.offset : 0;
  const { total, onChange, ...paging } = server ?? {
    ...local,
    offset,
    total: rows.length,
    onChange: setLocal,
  };
  const shown = server ? rows : sorted(rows, paging.sort).slice(offset, offset + pageSize);
  const columns = withClasses(props.columns, rows);
  return (
    <div class="table">
      <div class="table-scroll">
        <table>
          <thead>
            {columns.some(({ group }) => group) && <GroupHeadings columns={columns} />}
            <tr>
              {columns.map((column) => (
                <Heading
                  key={column.key}
                  column={column}
                  sort={paging.sort}
                  onSort={(sort) => onChange({ ...paging, sort, offset: 0 })}
                />
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, at) => (
              <tr
                key={at}
                class={rowLink && "linked"}
                onClick={rowLink && ((event) => followRow(event, rowLink(row)))}
              >
                {columns.map((column) => (
                  <td key={column.key} class={column.classes}>
                    {cell(column, row, rows)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <footer>
        <Pager {...paging} total={total} onMove={(to) => onChange({ ...paging, offset: to })} />
        <span class="toolbar">{props.footer}</span>
      </footer>
    </div>
  );
}
