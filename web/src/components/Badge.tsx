import type { ComponentChildren } from "preact";

export type Tone = "good" | "bad" | "warn" | "info" | "neutral";

export function Badge({
  tone,
  title,
  children,
}: {
  tone: Tone;
  title?: string;
  children: ComponentChildren;
}) {
  return (
    <span class={`badge ${tone}`} title={title}>
      {children}
    </span>
  );
}

/** A bar filled to `ratio`, for a number that stands beside it. */
export function Meter({ ratio, tone = "info" }: { ratio: number | null; tone?: Tone }) {
  return (
    <span class={`meter ${tone}`} aria-hidden="true">
      <span style={{ width: `${100 * (ratio ?? 0)}%` }} />
    </span>
  );
}

interface VerdictStyle {
  tone: Tone;
  word: string;
  meaning: string;
}

export const VERDICTS: Record<string, VerdictStyle> = {
  over: {
    tone: "bad",
    word: "Over",
    meaning: "At its ceiling for a tenth of the time, or for 15 minutes on three days of one week.",
  },
  borrowing: { tone: "bad", word: "Borrowing", meaning: "Above 120%: it depends on idle slots of others." },
  ok: { tone: "good", word: "OK", meaning: "Between 50% and 120%, and seldom at its ceiling." },
  under: { tone: "bad", word: "Under", meaning: "Below 50%. It may be lending its idle slots to others." },
};

export function verdictStyle(verdict: string | null): VerdictStyle {
  return (
    VERDICTS[verdict ?? ""] ?? {
      tone: "neutral",
      word: "Unknown",
      meaning: "Its capacity or part of its use is not known.",
    }
  );
}

export function Verdict({ verdict }: { verdict: string | null }) {
  const { tone, word, meaning } = verdictStyle(verdict);
  return (
    <Badge tone={tone} title={meaning}>
      {word}
    </Badge>
  );
}
