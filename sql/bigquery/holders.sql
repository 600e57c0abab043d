-- The jobs that held most slots in each reservation within some time.
SELECT project_id, job_id
FROM (
  SELECT project_id, job_id, reservation_id, SUM(period_slot_ms) AS used
  FROM ${timeline}
  WHERE ${job_created} AND ${seconds} AND IFNULL(statement_type, '') != 'SCRIPT'
  GROUP BY project_id, job_id, reservation_id
)
WHERE used > 0
QUALIFY ROW_NUMBER() OVER (PARTITION BY reservation_id ORDER BY used DESC, project_id, job_id) <= 100
