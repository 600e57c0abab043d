// The tables that stand beside the plan.
import { Badge } from "../../components/Badge.tsx";
import { Card, Columns } from "../../components/Card.tsx";
import type { Column } from "../../components/columns.tsx";
import { CsvLink } from "../../components/DataTable.tsx";
import { Loaded } from "../../components/Loaded.tsx";
import { Table, type TableProps } from "../../components/Table.tsx";
import { numberIn, type Resource, type Row, textIn } from "../../lib/api.ts";
import { formatPercent, shortReservation, UNKNOWN } from "../../lib/format.ts";
import { formatTime, parseTime } from "../../lib/time.ts";
import type { Plan } from "./plan.ts";

type Section = "renewals" | "savings" | "slowest_jobs" | "growth" | "commitment_options" | "projects";

interface AdviceCardProps extends Omit<TableProps, "rows"> {
  plan: Resource<Plan>;
  section: Section;
  title: string;
  description: string;
}

function AdviceCard({ plan, section, title, description, ...table }: AdviceCardProps) {
  return (
    <Card title={title} description={description}>
      <Loaded of={plan}>
        {(data) => (
          <Table rows={data[section] ?? []} {...table} footer={<CsvLink of={plan} section={section} />} />
        )}
      </Loaded>
    </Card>
  );
}

const worded = (key: string, label: string, words: Record<string, string>): Column => ({
  key,
  label,
  render: (row) => words[String(row[key])] ?? UNKNOWN,
});

const BILLING = { on_demand: "On demand", reservation: "Reservation" };
const SAVED = { key: "monthly_cost_saved", label: "Saves a month" };

function deadline(row: Row): string {
  const time = textIn(row, "deadline");
  return time === null ? UNKNOWN : formatTime(parseTime(time));
}

function describeChange(row: Row): string {
  const id = textIn(row, "reservation_id");
  return `${id === null ? "Pool" : shortReservation(id)}: ${row.description}`;
}

export function Savings({ plan }: { plan: Resource<Plan> }) {
  return (
    <AdviceCard
      plan={plan}
      section="savings"
      title="Where the saving comes from"
      description="Each change after those before it: fluid scaling, sizes, then commitments."
      empty="The plan changes nothing."
      sort="-monthly_cost_saved"
      pageSize={5}
      columns={[{ key: "description", label: "Change", wrap: true, render: describeChange }, SAVED]}
    />
  );
}

export function Advice({ plan }: { plan: Resource<Plan> }) {
  return (
    <>
      <Columns>
        <AdviceCard
          plan={plan}
          section="growth"
          title="If the load changes"
          description="Monthly cost and delay if every job used 30% fewer or more slots."
          columns={[
            { key: "load", render: (row) => formatPercent(numberIn(row, "load")) },
            { key: "monthly_cost_now", label: "Today" },
            { key: "monthly_cost_planned", label: "Planned" },
            {
              key: "slowdown_share",
              label: "Slowdown",
              render: (row) => (
                <Badge tone={row.meets_limit ? "good" : "bad"}>
                  {row.meets_limit ? "" : "Over the limit: "}
                  {formatPercent(numberIn(row, "slowdown_share"))}
                </Badge>
              ),
            },
          ]}
        />
        <AdviceCard
          plan={plan}
          section="commitment_options"
          title="Slot commitments or spend-based discounts"
          description="The best plan with each kind of purchase."
          columns={[
            worded("kind", "Buy", { none: "Nothing", slots: "Slots", spend: "Spend" }),
            worded("term", "For", { "1y": "1 year", "3y": "3 years" }),
            { key: "slot_count", label: "Slots" },
            { key: "hourly_cost_committed", label: "An hour" },
            { key: "monthly_cost", label: "A month" },
          ]}
        />
      </Columns>
      <AdviceCard
        plan={plan}
        section="renewals"
        title="Renewals"
        description="A commitment renews unless you change it before its deadline. Costs are its pool's, with the slots worth keeping."
        empty="There is no commitment to renew."
        columns={[
          { key: "capacity_commitment_id", label: "Commitment" },
          { key: "slot_count", label: "Slots" },
          { key: "renewal_plan", label: "Renews as" },
          { key: "deadline", label: "Decide by", render: deadline },
          { key: "slots_to_keep", label: "Keep" },
          SAVED,
          { key: "monthly_cost_none", group: "No renewal", label: "A month" },
          { key: "slots_to_keep_1y", group: "One year", label: "Keep" },
          { key: "monthly_cost_1y", group: "One year", label: "A month" },
          { key: "slots_to_keep_3y", group: "Three years", label: "Keep" },
          { key: "monthly_cost_3y", group: "Three years", label: "A month" },
        ]}
      />
      <AdviceCard
        plan={plan}
        section="slowest_jobs"
        title="Jobs slowed most"
        description="How much later they would have ended under the plan."
        empty="The plan delays no job."
        columns={[
          "job_id",
          "project_id",
          "reservation_id",
          "start_time",
          "run_seconds",
          { key: "delay_seconds", label: "Delay" },
        ]}
      />
    </>
  );
}

export function Projects({ plan }: { plan: Resource<Plan> }) {
  return (
    <AdviceCard
      plan={plan}
      section="projects"
      title="On demand or a reservation"
      description="What each project adds to the planned reservations, against its bytes at the on-demand price."
      pageSize={10}
      empty={
        plan.data?.projects
          ? "No project used slots in these dates."
          : "This takes every job of the window, and some are not stored."
      }
      columns={[
        "project_id",
        "reservation_id",
        worded("billed_now", "Billed now", BILLING),
        { key: "monthly_cost_reserved", group: "A month", label: "Reserved" },
        { key: "monthly_cost_on_demand", group: "A month", label: "On demand" },
        worded("cheaper", "Cheaper", BILLING),
        { ...SAVED, label: "Moving saves" },
      ]}
    />
  );
}
