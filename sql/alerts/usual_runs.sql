-- The slot time of a job's usual runs, as src/store/usual_runs.h defines them: those that sync kept
-- for it if it did, else those that are stored.
WITH kept AS (SELECT slot_ms FROM kept_runs WHERE job_key = ${job_key})
SELECT unnest(string_split(slot_ms, ','))::BIGINT FROM kept
UNION ALL
(
  SELECT total_slot_ms
  FROM job_facts
  WHERE NOT EXISTS (FROM kept) AND ${created} AND ${ended}
    AND location = ${location} AND project_id IS NOT DISTINCT FROM ${project}
    AND NOT is_script AND error_reason IS NULL AND total_slot_ms > 0
    AND (query_hash = ${hash} OR destination_table = ${table})
  ORDER BY creation_time DESC, job_id
  LIMIT ${most}
)
