-- For each reservation and hour: the jobs that used most in it, those that are heavy enough to be
-- runaways, and of those created in it, the ones that waited longest and the heaviest that failed.
-- Their scripts come with them, and so do earlier picks that may have changed.
WITH heaviest AS (
  SELECT project_id, job_id, parent_job_id
  FROM (
    SELECT project_id, job_id, parent_job_id, reservation_id, DIV(period, 3600) AS hour,
      SUM(slot_ms) AS used, ${may_run_away} AS may_run_away
    FROM job_use
    GROUP BY project_id, job_id, parent_job_id, reservation_id, hour
  )
  WHERE used > 0
  QUALIFY ROW_NUMBER() OVER (
      PARTITION BY reservation_id, hour ORDER BY used DESC, project_id, job_id) <= ${most}
    OR (may_run_away AND ROW_NUMBER() OVER (
      PARTITION BY reservation_id, hour, may_run_away ORDER BY used DESC, project_id, job_id) <= 1000)
),
troubled AS (
  SELECT project_id, job_id, parent_job_id
  FROM (
    SELECT *, DIV(from_second, 3600) AS hour, error_reason IS NOT NULL AS has_failed,
      waited_until - from_second AS waited
    FROM waits
    WHERE counted AND (unfinished OR end_time >= ${from}) AND creation_time < ${to}
  )
  WHERE waited > 0 OR has_failed
  QUALIFY (waited > 0 AND ROW_NUMBER() OVER (
      PARTITION BY reservation_id, hour, is_batch ORDER BY waited DESC, project_id, job_id) <= ${most})
    OR (has_failed AND ROW_NUMBER() OVER (
      PARTITION BY reservation_id, hour, has_failed
      ORDER BY total_slot_ms DESC, project_id, job_id) <= ${most})
)
SELECT project_id, member AS job_id
FROM (SELECT * FROM heaviest UNION ALL SELECT * FROM troubled) AS picked,
  UNNEST([picked.job_id, picked.parent_job_id]) AS member
UNION ALL
SELECT project_id, job_id FROM listed WHERE ${is_followed}
