import { Heatmap } from "../charts/Heatmap.tsx";
import { Card } from "../components/Card.tsx";
import { CsvLink } from "../components/DataTable.tsx";
import { Loaded } from "../components/Loaded.tsx";
import { Notes } from "../components/Notes.tsx";
import { useReport } from "../lib/api.ts";
import { timeZone } from "../lib/time.ts";
import { Breakdown } from "./use/Breakdown.tsx";
import { HOURLY } from "./use/grain.ts";
import { Heaviest } from "./use/Heaviest.tsx";
import { Pools } from "./use/Pools.tsx";
import { UseChart } from "./use/UseChart.tsx";
import { UseSummary } from "./use/UseSummary.tsx";

export function Hourly() {
  const hourly = useReport("hourly");
  const summary = useReport("use-summary");
  const heatmap = useReport("heatmap");
  const pools = useReport("pools");
  return (
    <>
      <UseSummary report={summary} />
      <Notes of={[hourly, summary, heatmap, pools]} />
      <UseChart report={hourly} grain={HOURLY} />
      <Card
        title="The typical week"
        description={`Mean slots by weekday and hour, in ${timeZone()}.`}
        actions={<CsvLink of={heatmap} />}
      >
        <Loaded of={heatmap} height={260}>
          {({ rows }) => <Heatmap rows={rows} />}
        </Loaded>
      </Card>
      <Breakdown whole={hourly} grain={HOURLY} />
      <Pools report={pools} />
      <Heaviest report={hourly} grain={HOURLY} />
    </>
  );
}
