// What the Cost and Chargeback pages share.
import { COLORS } from "../../charts/colors.ts";
import { SLOTS } from "../../charts/slots.ts";
import { Select } from "../../components/controls.tsx";
import { QueryLink } from "../../components/Query.tsx";
import { type Answer, type Row, textIn } from "../../lib/api.ts";
import { isFilterable } from "../../lib/dimensions.ts";
import { formatMoney } from "../../lib/format.ts";
import { useStatus } from "../../lib/status.ts";
import { parseTime, zoned } from "../../lib/time.ts";
import { setParams, useParams } from "../../lib/url.ts";

export interface Total {
  cost: number | null;
  at_least: boolean;
  /** Given when `cost` is null: the part that has a price. */
  priced_cost?: number;
}

export interface CostAnswer extends Answer {
  total: Total;
}

export function formatTotal({ cost, at_least, priced_cost }: Total): string {
  const amount = cost ?? (priced_cost || null);
  return `${amount !== null && (at_least || cost === null) ? "≥ " : ""}${formatMoney(amount)}`;
}

export interface Item {
  label: string;
  color: string;
  meaning: string;
}

export const KINDS: Record<string, Item> = {
  commitment: { label: "Commitments", color: SLOTS.committed.color, meaning: "Paid whether used or not" },
  baseline: {
    label: "Baseline",
    color: SLOTS.baseline.color,
    meaning: "Baseline slots beyond the commitments",
  },
  autoscale: { label: "Autoscale", color: SLOTS.autoscaled.color, meaning: "Slots scaled, used or not" },
  on_demand: {
    label: "On-demand",
    color: SLOTS.onDemand.color,
    meaning: "Bytes billed outside reservations",
  },
};

export const CAUSES: Record<string, Item> = {
  used: { label: "Used", color: COLORS.green, meaning: "By its own jobs, or lent to others" },
  idle_commitment: {
    label: "Idle commitment",
    color: SLOTS.committed.color,
    meaning: "Sunk until the commitment ends",
  },
  idle_baseline: { label: "Idle baseline", color: COLORS.sky, meaning: "A lower baseline saves it" },
  autoscale_rounding: { label: "Rounding", color: COLORS.violet, meaning: "Autoscale goes in steps of 50" },
  autoscale_hold: { label: "One-minute hold", color: COLORS.pink, meaning: "Fluid scaling removes it" },
  unmeasured: { label: "Unmeasured", color: COLORS.grey, meaning: "Its jobs were not all read" },
};

/** A kind or a cause with its colour, and what it means on hover. */
export function itemColumn(key: string, label: string, items: Record<string, Item>) {
  return {
    key,
    label,
    render: (row: Row) => {
      const item = items[String(row[key])];
      return (
        <span class="inline" title={item?.meaning}>
          <span class="swatch" style={{ color: item?.color }} />
          {item?.label}
        </span>
      );
    },
  };
}

/** One bar, split among the rows by their cost. The table beside it has the figures. */
export function SplitBar({ rows, by, items }: { rows?: Row[]; by: string; items: Record<string, Item> }) {
  const priced = rows?.filter(({ cost }) => cost) ?? [];
  // Shares of growth that add up to less than one would leave the bar short.
  const cheapest = Math.min(...priced.map(({ cost }) => Number(cost)));
  return (
    <div class="split-bar" aria-hidden="true">
      {priced.map((row) => {
        const item = items[String(row[by])];
        return (
          <span
            key={item?.label}
            title={item?.label}
            style={{ flexGrow: Number(row.cost) / cheapest, background: item?.color }}
          />
        );
      })}
    </div>
  );
}

/** A query by its name, leading to its runs. */
export function queryColumn(key = "query_hash") {
  return {
    key,
    label: "Query",
    render: (row: Row) => {
      const hash = textIn(row, key);
      return isFilterable(hash) ? (
        <QueryLink hash={hash} name={textIn(row, "query_name")} />
      ) : (
        <span class="muted">{hash ?? "(no query hash)"}</span>
      );
    },
  };
}

const INVOICE_ZONE = "America/Los_Angeles";

/** The invoice months that the store reaches, latest first. */
export function useInvoiceMonths() {
  const store = useStatus()?.store;
  if (!store?.data_from || !store.data_to) return [];
  const monthOf = (instant: number) =>
    zoned(instant).withTimeZone(INVOICE_ZONE).toPlainDate().with({ day: 1 });
  const last = monthOf(parseTime(store.data_to) - 1);
  const count = last.since(monthOf(parseTime(store.data_from)), { largestUnit: "months" }).months + 1;
  return Array.from({ length: count }, (_, back) => {
    const first = last.subtract({ months: back });
    return {
      value: first.toString().slice(0, 7),
      label: first.toLocaleString("en-US", { month: "long", year: "numeric" }),
      params: { from: first.toString(), to: first.add({ months: 1 }).toString(), tz: INVOICE_ZONE },
    };
  });
}

/** The invoice month that the dates and zone amount to, if they do. */
export function useChosenMonth(): string | undefined {
  const params = useParams();
  return useInvoiceMonths().find((month) =>
    Object.entries(month.params).every(([name, value]) => params.get(name) === value),
  )?.value;
}

/** Sets the dashboard's dates and zone to those of an invoice. */
export function InvoiceMonth() {
  const months = useInvoiceMonths();
  const choose = (chosen: string) => {
    const params = months.find(({ value }) => value === chosen)?.params;
    setParams({ from: null, to: null, last: null, ...params });
  };
  return (
    <Select
      label="Invoice month"
      options={[{ value: "", label: "Invoice month…" }, ...months]}
      value={useChosenMonth() ?? ""}
      onChange={choose}
    />
  );
}
