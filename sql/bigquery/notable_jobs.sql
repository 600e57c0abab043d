-- For each reservation and hour: the jobs that used most in it, and of those created in it, the
-- ones that waited longest and the heaviest that failed. Their scripts come with them.
WITH${facts},
heaviest AS (
  SELECT project_id, job_id, parent_job_id
  FROM (
    SELECT project_id, job_id, parent_job_id, reservation_id, DIV(period, 3600) AS hour,
      SUM(slot_ms) AS used
    FROM job_use
    GROUP BY project_id, job_id, parent_job_id, reservation_id, hour
  )
  WHERE used > 0
  QUALIFY ROW_NUMBER() OVER (
    PARTITION BY reservation_id, hour ORDER BY used DESC, project_id, job_id) <= ${most}
),
waits AS (
  SELECT *, DIV(UNIX_SECONDS(creation_time), 3600) AS hour,
    IFNULL(priority = 'BATCH', FALSE) AS is_batch, error_reason IS NOT NULL AS has_failed,
    UNIX_SECONDS(IF(state = 'PENDING', ${until}, IFNULL(start_time, end_time)))
      - UNIX_SECONDS(creation_time) AS waited
  FROM job_facts
  WHERE counted AND (unfinished OR end_time >= ${from}) AND creation_time < ${to}
),
troubled AS (
  SELECT project_id, job_id, parent_job_id
  FROM waits
  WHERE waited > 0 OR has_failed
  QUALIFY (waited > 0 AND ROW_NUMBER() OVER (
      PARTITION BY reservation_id, hour, is_batch ORDER BY waited DESC, project_id, job_id) <= ${most})
    -- The queue alert has to know of every minute in which some job had waited long.
    OR (waited >= 60 AND NOT is_batch AND ROW_NUMBER() OVER (
      PARTITION BY reservation_id, DIV(UNIX_SECONDS(creation_time), 60), is_batch
      ORDER BY waited DESC, project_id, job_id) = 1)
    OR (has_failed AND ROW_NUMBER() OVER (
      PARTITION BY reservation_id, hour, has_failed
      ORDER BY total_slot_ms DESC, project_id, job_id) <= ${most})
)
SELECT project_id, member AS job_id
FROM (SELECT * FROM heaviest UNION ALL SELECT * FROM troubled) AS picked,
  UNNEST([picked.job_id, picked.parent_job_id]) AS member
