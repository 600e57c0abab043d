-- The hours in which jobs failed at several times the rate of all other hours, worst first, each
-- with the reason and the project that together had the most failures.
WITH groups AS (
  SELECT epoch(date_trunc('hour', creation_time))::BIGINT AS hour, error_reason,
         CASE WHEN errors > 0 THEN project_id END AS project,
         sum(finished_jobs) AS finished, sum(errors) AS failed
  FROM ${jobs}
  GROUP BY ALL
), hours AS (
  SELECT hour, sum(finished) AS jobs, sum(failed) AS errors,
         arg_max(error_reason, (failed, error_reason, project)) AS reason,
         arg_max(project, (failed, error_reason, project)) AS project_id
  FROM groups
  GROUP BY hour
)
SELECT hour, errors, errors / jobs AS rate,
       (sum(errors) OVER () - errors) / nullif(sum(jobs) OVER () - jobs, 0) AS usual_rate,
       reason, project_id
FROM hours
QUALIFY errors >= ${least_errors} AND rate >= ${times} * usual_rate
ORDER BY errors DESC, hour DESC
