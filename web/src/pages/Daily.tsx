import { Notes } from "../components/Notes.tsx";
import { useReport } from "../lib/api.ts";
import { Breakdown } from "./use/Breakdown.tsx";
import { DAILY } from "./use/grain.ts";
import { Heaviest } from "./use/Heaviest.tsx";
import { Pools } from "./use/Pools.tsx";
import { UseChart } from "./use/UseChart.tsx";
import { UseSummary } from "./use/UseSummary.tsx";

export function Daily() {
  const daily = useReport("daily");
  const summary = useReport("use-summary");
  const pools = useReport("pools");
  return (
    <>
      <UseSummary report={summary} />
      <Notes of={[daily, summary, pools]} />
      <UseChart report={daily} grain={DAILY} />
      <Breakdown whole={daily} grain={DAILY} />
      <Pools report={pools} />
      <Heaviest report={daily} grain={DAILY} />
    </>
  );
}
