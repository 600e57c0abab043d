import { useEffect, useState } from "preact/hooks";
import { Card } from "../../components/Card.tsx";
import { type Option, Segmented } from "../../components/controls.tsx";
import { Loaded } from "../../components/Loaded.tsx";
import { useUrl } from "../../lib/api.ts";
import { setParams, useChoice, withQuery } from "../../lib/url.ts";
import { usePlanParams } from "./plan.ts";
import { type Adjustments, asOptions } from "./Tuner.tsx";

const FORMATS: [Option, ...Option[]] = [
  { value: "ddl", label: "DDL" },
  { value: "terraform", label: "Terraform" },
];
const SLIDER_PAUSE_MS = 300;

export function TheChange({ adjustments }: { adjustments: Adjustments }) {
  const format = useChoice("change", FORMATS).value;
  const [settled, setSettled] = useState(adjustments);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(adjustments), SLIDER_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [adjustments]);
  const url = withQuery("/api/v1/plan", usePlanParams(), { format, set: asOptions(settled) });
  const change = useUrl<string>(url);
  const stale = change.loading || settled !== adjustments;
  const [copied, setCopied] = useState<string>();
  const copy = (text: string) => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <Card
      title="The change"
      description="Slotwise changes nothing in BigQuery. Review this, then apply it yourself."
      actions={
        <>
          <Segmented
            label="Language"
            options={FORMATS}
            value={format}
            onChange={(change) => setParams({ change })}
          />
          {/* Browsers offer the clipboard only to pages from HTTPS or localhost. */}
          {isSecureContext && (
            <button
              type="button"
              class="button"
              disabled={stale || !change.data}
              onClick={() => copy(change.data ?? "")}
            >
              {copied !== undefined && copied === change.data ? "Copied" : "Copy"}
            </button>
          )}
        </>
      }
    >
      <Loaded of={{ ...change, loading: stale }}>{(text) => <pre class="the-change">{text}</pre>}</Loaded>
    </Card>
  );
}
