import { Card, Columns } from "../components/Card.tsx";
import { filterColumn } from "../components/columns.tsx";
import { DataTable } from "../components/DataTable.tsx";
import { both, Loaded } from "../components/Loaded.tsx";
import { Notes } from "../components/Notes.tsx";
import { StatCard, StatRow } from "../components/StatCard.tsx";
import { type Resource, useReport } from "../lib/api.ts";
import { DIMENSIONS } from "../lib/dimensions.ts";
import { formatMoney, formatPercent } from "../lib/format.ts";
import { BillByKind, DailyBill } from "./cost/Bill.tsx";
import { type CostAnswer, formatTotal, useChosenMonth, useInvoiceMonths } from "./cost/money.tsx";
import { Bursts, type WasteAnswer, WasteByCause, WasteByReservation } from "./cost/Waste.tsx";
import { type ChangeAnswer, useCostChange, WhyChanged } from "./cost/WhyChanged.tsx";

interface ForecastAnswer extends CostAnswer {
  forecast: {
    month: string;
    elapsed_share: number;
    projected_cost: number | null;
    previous_month_cost: number | null;
  };
}

function BillCard({ bill, change }: { bill: CostAnswer; change?: ChangeAnswer }) {
  const before = change?.against.change === null ? undefined : change?.against;
  return (
    <StatCard
      label="Bill"
      value={formatTotal(bill.total)}
      change={before?.change}
      lowerIsBetter
      detail={before ? `was ${formatTotal(before)}` : "For these dates"}
    />
  );
}

function MonthCards({ total, forecast }: ForecastAnswer) {
  const month = useInvoiceMonths().find(({ value }) => value === forecast.month)?.label ?? forecast.month;
  const previous = forecast.previous_month_cost;
  const detail = previous === null ? "At the last week's pace" : `The month before: ${formatMoney(previous)}`;
  if (forecast.elapsed_share === 1) return null;
  return (
    <>
      <StatCard
        label={`${month} to date`}
        value={formatTotal(total)}
        detail={`${formatPercent(forecast.elapsed_share)} of the invoice month`}
      />
      <StatCard
        label="Projected for the month"
        value={formatTotal({ cost: forecast.projected_cost, at_least: total.at_least })}
        detail={detail}
      />
    </>
  );
}

function Leaks({ leaks }: { leaks: Resource<CostAnswer> }) {
  return (
    <Card
      title="Projects that leak to on-demand"
      description="They pay by the byte where reservations exist."
    >
      <DataTable
        report={leaks}
        pageSize={5}
        empty="No project paid on demand where reservations exist."
        columns={[
          filterColumn(DIMENSIONS.project),
          "location",
          "assigned_to",
          "jobs",
          "bytes_billed",
          "cost",
          { key: "slot_cost", label: "Its slot time would cost" },
        ]}
      />
    </Card>
  );
}

export function Cost() {
  const bill = useReport<CostAnswer>("bill");
  // Finding the bursts takes the longest, so the top of the page does not wait for it.
  const waste = useReport<WasteAnswer>("waste", { bursts: 0 });
  const wasteInDetail = useReport<WasteAnswer>("waste", { by: "reservation" });
  const leaks = useReport<CostAnswer>("leaks");
  const ownWindow = { month: useChosenMonth(), from: null, to: null, last: null, tz: null };
  const forecast = useReport<ForecastAnswer>("forecast", ownWindow);
  const change = useCostChange("kind");
  const hasCapacity = !waste.data?.rows.every(({ slot_hours }) => slot_hours === 0);
  return (
    <>
      <Loaded of={both(both(bill, waste), both(leaks, forecast))} height={102}>
        {([[billed, wasted], [leaked, month]]) => (
          <StatRow>
            <BillCard bill={billed} change={change.data} />
            <StatCard
              label="Waste"
              value={formatMoney(wasted.waste.cost)}
              detail={
                hasCapacity
                  ? `${formatPercent(wasted.waste.share)} of the cost of capacity`
                  : "No capacity was paid for"
              }
            />
            <StatCard
              label="On-demand leaks"
              value={formatTotal(leaked.total)}
              detail={`${leaked.rows.length} ${leaked.rows.length === 1 ? "project" : "projects"}`}
            />
            <MonthCards {...month} />
          </StatRow>
        )}
      </Loaded>
      <Notes of={[bill, waste, wasteInDetail]} />
      <DailyBill />
      <Columns>
        <BillByKind bill={bill} />
        {hasCapacity && <WasteByCause waste={waste} />}
      </Columns>
      {hasCapacity && <WasteByReservation report={wasteInDetail} />}
      {hasCapacity && <Bursts waste={wasteInDetail} />}
      <WhyChanged report={change} />
      <Leaks leaks={leaks} />
    </>
  );
}
