-- The hours in which jobs failed at several times the rate of all other hours, worst first, each
-- with its commonest reason and the project that had the most failures.
WITH hours AS (
  SELECT epoch(date_trunc('hour', creation_time))::BIGINT AS hour, count(*) AS jobs,
         count(error_reason) AS errors, mode(error_reason) AS reason,
         mode(project_id) FILTER (error_reason IS NOT NULL) AS project_id
  FROM job_facts
  WHERE ${window} AND counted AND state = 'DONE' AND (${filters})
  GROUP BY hour
)
SELECT hour, errors, errors / jobs AS rate,
       (sum(errors) OVER () - errors) / nullif(sum(jobs) OVER () - jobs, 0) AS usual_rate,
       reason, project_id
FROM hours
QUALIFY errors >= ${least_errors} AND rate >= ${times} * usual_rate
ORDER BY errors DESC, hour DESC
