-- A row of the store's kept_runs for each of some heavy jobs. src/store/usual_runs.h tells which
-- runs those are.
WITH runs AS (
  SELECT project_id, job_id, total_slot_ms, UNIX_SECONDS(end_time) AS ended, creation_time,
    ${hash} AS query_hash, ${table} AS destination
  FROM ${jobs}
  WHERE ${created} AND project_id IN (${projects})
    AND IFNULL(statement_type, '') != 'SCRIPT' AND error_result.reason IS NULL AND total_slot_ms > 0
),
heavy AS (
  SELECT * FROM UNNEST(ARRAY<STRUCT<job_key INT64, project_id STRING, query_hash STRING,
    destination STRING, created INT64, from_second INT64>>[
    ${heavy}])
),
usual AS (
  SELECT job_key, STRING_AGG(CAST(total_slot_ms AS STRING), ','
    ORDER BY creation_time DESC, job_id LIMIT ${most}) AS slot_ms
  FROM heavy JOIN runs USING (project_id)
  WHERE (runs.query_hash = NULLIF(heavy.query_hash, '') OR runs.destination = heavy.destination)
    AND UNIX_SECONDS(creation_time) >= created - ${reach} AND ended >= from_second AND ended < created
  GROUP BY job_key
)
SELECT job_key, query_hash, from_second, slot_ms
FROM heavy LEFT JOIN usual USING (job_key)
