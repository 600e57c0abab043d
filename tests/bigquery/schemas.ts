// The columns of BigQuery's INFORMATION_SCHEMA views, apart from statistics that no query of ours names.
// A column is `name` (a string), `name:type` or `name{nested columns}`. `[]` after the name makes it an
// array, and `@pfo` limits it to project, folder or organization scope.

export type Field = { name: string; type: string; mode: "NULLABLE" | "REPEATED"; fields?: Field[] };
export type Scope = "PROJECT" | "FOLDER" | "ORGANIZATION";

const TYPES: Record<string, string> = { int: "INTEGER", real: "FLOAT", bool: "BOOLEAN", time: "TIMESTAMP" };
const ints = (names: string) => names.replace(/\w+/g, "$&:int");

const TABLE = "{project_id dataset_id table_id}";
const PROJECT = "project_id project_number:int";
const CHANGE = `change_timestamp:time ${PROJECT} action user_email`;
const POLICY = "scheduling_policy{max_slots:int concurrency:int}";

const JOB = `${PROJECT} user_email principal_subject job_id job_type statement_type priority parent_job_id
  state reservation_id reservation_group_path[] edition total_bytes_billed:int total_bytes_processed:int
  error_result{reason location debug_info message} cache_hit:bool`;
const PHASES = ["wait", "read", "compute", "write"]
  .flatMap((phase) => ["avg", "max"].map((of) => `${phase}_ratio_${of}:real ${phase}_ms_${of}:int`))
  .join(" ");
const STAGE = `name ${ints("id start_ms end_ms")} input_stages[]:int ${PHASES}
  ${ints("shuffle_output_bytes shuffle_output_bytes_spilled records_read records_written")}
  ${ints("parallel_inputs completed_parallel_inputs")} status steps[]{kind substeps[]} slot_ms:int compute_mode`;
const INSIGHTS = `avg_previous_execution_ms:int
  stage_performance_standalone_insights[]{stage_id:int slot_contention:bool insufficient_shuffle_quota:bool
    high_cardinality_joins[]{${ints("left_rows right_rows output_rows step_index")}}
    partition_skew{skew_sources[]{stage_id:int}}}
  stage_performance_change_insights[]{stage_id:int input_data_change{records_read_diff_percentage:real}}`;

const SETTINGS = `reservation_name ignore_idle_slots:bool slot_capacity:int edition labels[]{key value}
  autoscale{current_slots:int max_slots:int} reservation_group_path[] max_slots:int scaling_mode ${POLICY}`;
const RESERVATION = `${SETTINGS} target_job_concurrency:int
  primary_location secondary_location original_primary_location`;
const COMMITMENT = `capacity_commitment_id commitment_plan state slot_count:int edition is_flat_rate:bool
  renewal_plan`;
const ASSIGNMENT = `assignment_id reservation_name job_type assignee_id assignee_number:int assignee_type
  assignment_type ${POLICY}`;

const VIEWS = {
  JOBS: `${JOB} creation_time:time start_time:time end_time:time total_slot_ms:int query@p transaction_id
    labels[]{key value} folder_numbers[]@f:int destination_table${TABLE} referenced_tables[]${TABLE}
    job_stages[]{${STAGE}} job_creation_reason{code} session_info{session_id} continuous:bool
    timeline[]{${ints("elapsed_ms total_slot_ms pending_units completed_units active_units")}
      estimated_runnable_units:int}
    query_info{resource_warning query_hashes{normalized_literals} performance_insights{${INSIGHTS}}}
    ${ints("total_modified_partitions total_services_sku_slot_ms transferred_bytes")} ml_statistics{model_type}`,
  JOBS_TIMELINE: `${JOB} period_start:time period_slot_ms:int period_estimated_runnable_units:int
    period_shuffle_ram_usage_ratio:real job_creation_time:time job_start_time:time job_end_time:time
    labels[]@p{key value} folder_numbers[]@fo:int transaction_id@pf`,
  RESERVATIONS: `ddl ${PROJECT} ${RESERVATION}`,
  RESERVATION_CHANGES: `${CHANGE} ${RESERVATION}`,
  RESERVATIONS_TIMELINE: `period_start:time ${PROJECT} reservation_id ${SETTINGS} is_creation_region:bool
    ${ints("slots_assigned slots_max_assigned period_autoscale_slot_seconds")}
    per_second_details[]{start_time:time ${ints("autoscale_current_slots autoscale_max_slots")}
      ${ints("slots_assigned slots_max_assigned borrowed_slots lent_slots")}}`,
  CAPACITY_COMMITMENTS: `ddl ${PROJECT} ${COMMITMENT}`,
  CAPACITY_COMMITMENT_CHANGES: `${CHANGE} ${COMMITMENT} commitment_start_time:time commitment_end_time:time
    failure_status{code:int message}`,
  ASSIGNMENTS: `ddl ${PROJECT} ${ASSIGNMENT}`,
  ASSIGNMENT_CHANGES: `${CHANGE} ${ASSIGNMENT} state`,
  PROJECT_OPTIONS: `${PROJECT} option_name option_description option_type option_value`,
};

export type ViewName = keyof typeof VIEWS;
export const isView = (name: string): name is ViewName => name in VIEWS;

function parseFields(tokens: string[], scope: Scope): Field[] {
  const fields: Field[] = [];
  for (let token = tokens.shift(); token && token !== "}"; token = tokens.shift()) {
    const [, name, array, scopes, type, opens] =
      token.match(/^(\w+)(\[])?(?:@(\w+))?(?::(\w+))?(\{)?$/) ?? [];
    const field: Field = { name, type: TYPES[type] ?? "STRING", mode: array ? "REPEATED" : "NULLABLE" };
    if (opens) Object.assign(field, { type: "RECORD", fields: parseFields(tokens, scope) });
    if (!scopes || scopes.includes(scope[0].toLowerCase())) fields.push(field);
  }
  return fields;
}

export function viewFields(view: ViewName, scope: Scope): Field[] {
  return parseFields(VIEWS[view].match(/[^\s{}]+\{?|}/g) ?? [], scope);
}
