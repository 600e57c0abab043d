import { useReport } from "../lib/api.ts";
import { labelDimension } from "../lib/dimensions.ts";
import { setParams, useParams } from "../lib/url.ts";
import { Select } from "./controls.tsx";
import { Empty, Loaded } from "./Loaded.tsx";

/** For a split by label: the key in the URL or else the first, its picker, and what to show without one. */
export function useLabelKey(isActive: boolean) {
  const labels = useReport("labels", isActive ? {} : null);
  const keys = [...new Set(labels.data?.rows.map(({ key }) => String(key)))];
  const chosen = useParams().get("label-key") ?? keys[0];
  return {
    dimension: chosen ? labelDimension(chosen) : undefined,
    picker: isActive && chosen && (
      <Select
        label="Label key"
        options={keys.map((key) => ({ value: key, label: key }))}
        value={chosen}
        onChange={(key) => setParams({ "label-key": key })}
      />
    ),
    placeholder: <Loaded of={labels}>{() => <Empty>No job in this period has a label.</Empty>}</Loaded>,
  };
}
