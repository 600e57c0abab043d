import { Card } from "../../components/Card.tsx";
import { filterColumn } from "../../components/columns.tsx";
import { ParamSearch, ParamSelect } from "../../components/controls.tsx";
import { DataTable } from "../../components/DataTable.tsx";
import { type Resource, useReport } from "../../lib/api.ts";
import { DIMENSIONS } from "../../lib/dimensions.ts";
import { sentenceCase } from "../../lib/format.ts";
import { useParams } from "../../lib/url.ts";

const ASSIGNEE_TYPES = ["ORGANIZATION", "FOLDER", "PROJECT"].map((value) => ({
  value,
  label: sentenceCase(value),
}));

export function useAssignments(): Resource {
  const params = useParams();
  return useReport("assignments", {
    assignee: params.get("assignee"),
    "assignee-type": params.get("assignee-type"),
  });
}

export function Assignments({ report }: { report: Resource }) {
  const actions = (
    <>
      <ParamSearch name="assignee" label="Search assignees" />
      <ParamSelect name="assignee-type" label="Assignee type" any="Any type" options={ASSIGNEE_TYPES} />
    </>
  );
  return (
    <Card
      title="Assignments"
      description="Click a job type or a reservation to filter by it."
      actions={actions}
    >
      <DataTable
        report={report}
        empty="No assignment matches these filters."
        columns={[
          { key: "assignee_id", label: "Assignee" },
          { key: "assignee_type", label: "Type" },
          filterColumn(DIMENSIONS.jobType),
          filterColumn(DIMENSIONS.reservation),
          "slot_capacity",
          "assignment_id",
        ]}
      />
    </Card>
  );
}
