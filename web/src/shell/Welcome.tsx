import { Card } from "../components/Card.tsx";
import { refresh } from "../lib/api.ts";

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
