-- One row of totals, whose `part` is NULL, then the jobs of each type and of each state.
WITH sums AS (
  SELECT project_id, user_email, job_type, state, sum(jobs) AS jobs,
    sum(finished_jobs) AS finished_jobs, sum(errors) AS errors,
    sum(bytes_processed) AS bytes_processed, sum(run_micros) AS run_micros,
    sum(timed_jobs) AS timed_jobs
  FROM ${jobs}
  GROUP BY ALL
)
SELECT NULL::VARCHAR AS part, coalesce(sum(jobs), 0) AS jobs, count(DISTINCT project_id) AS projects,
  count(DISTINCT user_email) AS users,
  if(count(*) = 0, 0, sum(bytes_processed)) AS bytes_processed,
  sum(run_micros) / sum(timed_jobs) / 1e6 AS avg_run_seconds,
  if(count(*) = 0, 0, sum(errors)) AS errors,
  sum(errors) / nullif(sum(finished_jobs), 0) AS error_rate
FROM sums
UNION ALL BY NAME
SELECT 'job_type:' || coalesce(job_type, 'OTHER') AS part, sum(jobs) AS jobs FROM sums GROUP BY ALL
UNION ALL BY NAME
SELECT 'state:' || coalesce(state, 'UNKNOWN') AS part, sum(jobs) AS jobs FROM sums GROUP BY ALL
ORDER BY jobs DESC, part NULLS FIRST
