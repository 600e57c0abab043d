import { Card } from "../../components/Card.tsx";
import { cell } from "../../components/columns.tsx";
import { DataTable } from "../../components/DataTable.tsx";
import type { Resource, Row } from "../../lib/api.ts";
import { windowParams } from "../../lib/time.ts";
import { href } from "../../lib/url.ts";
import { DAILY, type Grain } from "./grain.ts";

export function Heaviest({ report, grain }: { report: Resource; grain: Grain }) {
  const daily = grain === DAILY;
  const link = (row: Row) => {
    const [period] = grain.periods([row]);
    const within = period && windowParams(period);
    return daily ? href("/hourly", within) : href("/jobs", { ...within, sort: "-total_slot_ms" });
  };
  const when = { key: grain.time };
  return (
    <Card
      title={`Heaviest ${grain.time}s`}
      description={daily ? "Click a day to see its hours." : "Click an hour to see the jobs created in it."}
    >
      <DataTable
        report={report}
        sort={`-${grain.total}`}
        keep={({ coverage }) => coverage !== 0}
        pageSize={5}
        rowLink={link}
        columns={[
          { ...when, render: (row) => <a href={link(row)}>{cell(when, row)}</a> },
          grain.total,
          { key: "reserved_slots", label: "Mean reserved slots" },
          { key: "on_demand_slots", label: "Mean on-demand slots" },
          "peak_slots",
          "committed_slots",
          "coverage",
        ]}
      />
    </Card>
  );
}
