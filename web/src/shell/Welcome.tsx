import { Card } from "../components/Card.tsx";
import { refresh } from "../lib/api.ts";
import { useStatus } from "../lib/status.ts";

const WAYS = [
  {
    title: "Connect to BigQuery",
    description: "Write a configuration, then serve. Slotwise copies the history and keeps it current.",
    commands: ["slotwise init", "slotwise serve"],
  },
  {
    title: "Import exports",
    description: "Load INFORMATION_SCHEMA views saved as Parquet, JSON Lines or CSV.",
    commands: ["slotwise import FILE..."],
  },
  {
    title: "Look around first",
    description: "Serve a made-up organization from a store of its own.",
    commands: ["slotwise demo"],
  },
];

export function Welcome() {
  const sync = useStatus()?.sync;
  if (sync?.configured) {
    return (
      <div class="welcome">
        <h2>{sync.last_error ? "BigQuery could not be read" : "Waiting for the first rows from BigQuery"}</h2>
        <p class="muted">
          {sync.last_error ?? "The newest hours come first, and this page fills by itself."}
        </p>
        <Card
          title="If nothing arrives"
          description="This checks permissions and locations, and says what to change."
        >
          <pre>slotwise doctor</pre>
        </Card>
      </div>
    );
  }
  return (
    <div class="welcome">
      <h2>The store is empty</h2>
      <p class="muted">There are three ways to fill it.</p>
      {WAYS.map(({ commands, ...card }) => (
        <Card key={card.title} {...card}>
          <pre>{commands.join("\n")}</pre>
        </Card>
      ))}
      <button type="button" class="button primary" onClick={refresh}>
        Check again
      </button>
    </div>
  );
}
