-- The jobs that held most slots in each reservation while one job lived, and that job's script and
-- statements.
SELECT project_id, job_id
FROM (
  SELECT project_id, job_id, reservation_id, SUM(period_slot_ms) AS used
  FROM ${timeline}
  WHERE ${job_created} AND ${lived} AND IFNULL(statement_type, '') != 'SCRIPT'
  GROUP BY project_id, job_id, reservation_id
)
WHERE used > 0
QUALIFY ROW_NUMBER() OVER (PARTITION BY reservation_id ORDER BY used DESC, project_id, job_id) <= 100
UNION ALL
(
  SELECT project_id, job_id
  FROM ${jobs}
  WHERE ${created} AND project_id = ${project}
    AND (job_id IN (${job}, ${script}) OR parent_job_id = ${job})
  ORDER BY creation_time, job_id
  LIMIT 1000
)
