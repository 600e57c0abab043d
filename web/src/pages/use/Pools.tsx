import { Card } from "../../components/Card.tsx";
import { filterColumn } from "../../components/columns.tsx";
import { DataTable } from "../../components/DataTable.tsx";
import type { Resource } from "../../lib/api.ts";
import { DIMENSIONS, filtersOf } from "../../lib/dimensions.ts";
import { href } from "../../lib/url.ts";

const POOL = [DIMENSIONS.location, DIMENSIONS.edition];

export function Pools({ report }: { report: Resource }) {
  return (
    <Card
      title="Locations and editions"
      description="A commitment serves one location and one edition. Click a row to see that pool alone."
    >
      <DataTable
        report={report}
        rowLink={(row) => href(location.pathname, filtersOf(row, POOL))}
        empty="No reservations or commitments match these filters."
        columns={[
          ...POOL.map((dimension) => filterColumn(dimension)),
          { key: "committed_slots", label: "Committed slots" },
          "baseline_slots",
          "avg_slots",
          "peak_slots",
        ]}
      />
    </Card>
  );
}
