-- One job's plan, in the order that read_plan expects. A field of the wrong type is NULL.
SELECT unnest(json_transform(job_stages, '[{
  "id": "BIGINT", "name": "VARCHAR", "status": "VARCHAR", "start_ms": "BIGINT", "end_ms": "BIGINT",
  "wait_ms_avg": "BIGINT", "read_ms_avg": "BIGINT", "compute_ms_avg": "BIGINT",
  "write_ms_avg": "BIGINT", "compute_ms_max": "BIGINT", "slot_ms": "BIGINT",
  "shuffle_output_bytes": "BIGINT", "shuffle_output_bytes_spilled": "BIGINT",
  "records_read": "BIGINT", "records_written": "BIGINT", "parallel_inputs": "BIGINT"
}]'), recursive := true)
FROM job_facts
WHERE ${job}
