import { Card } from "../../components/Card.tsx";
import { filterColumn } from "../../components/columns.tsx";
import { CsvLink, DataTable } from "../../components/DataTable.tsx";
import { Loaded } from "../../components/Loaded.tsx";
import { Table } from "../../components/Table.tsx";
import type { Resource, Row } from "../../lib/api.ts";
import { DIMENSIONS } from "../../lib/dimensions.ts";
import { CAUSES, type CostAnswer, itemColumn, queryColumn, SplitBar } from "./money.tsx";

export interface WasteAnswer extends CostAnswer {
  waste: { cost: number | null; share: number | null };
  bursts: Row[];
}

export function WasteByCause({ waste }: { waste: Resource<WasteAnswer> }) {
  return (
    <Card title="What the capacity bought" description="The bill without on-demand, by use and waste.">
      <SplitBar rows={waste.data?.rows} by="cause" items={CAUSES} />
      <DataTable report={waste} columns={[itemColumn("cause", "Cause", CAUSES), "slot_hours", "cost"]} />
    </Card>
  );
}

/** A row for each reservation, with a cost column for each cause. */
function sideBySide(rows: Row[]): Row[] {
  return [...Map.groupBy(rows, (row) => row.reservation_id)].map(([reservation_id, causes]) => ({
    reservation_id,
    ...Object.fromEntries(causes.map(({ cause, cost }) => [`${cause}_cost`, cost])),
  }));
}

export function WasteByReservation({ report }: { report: Resource }) {
  return (
    <Card title="Waste by reservation" description="Slots lent to another reservation count as used.">
      <Loaded of={report}>
        {({ rows }) => (
          <Table
            rows={sideBySide(rows)}
            empty="No capacity was paid for within these dates and filters."
            footer={<CsvLink of={report} />}
            columns={[
              filterColumn(DIMENSIONS.reservation),
              ...Object.entries(CAUSES)
                .filter(([cause]) => rows.some((row) => row.cause === cause))
                .map(([cause, { label }]) => ({
                  key: `${cause}_cost`,
                  label,
                  group: cause === "used" || cause === "unmeasured" ? undefined : "Waste",
                })),
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function Bursts({ waste }: { waste: Resource<WasteAnswer> }) {
  return (
    <Card
      title="Bursts that cost the most hold"
      description="Each time autoscaling rises, the whole new level is charged for a minute."
    >
      <Loaded of={waste}>
        {({ bursts }) => (
          <Table
            rows={bursts}
            pageSize={5}
            empty="No burst left autoscaled slots on hold."
            footer={<CsvLink of={waste} section="bursts" />}
            columns={[
              queryColumn(),
              "reservation_id",
              "project_id",
              "bursts",
              { key: "cost", label: "Cost of the hold" },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
