-- Finished and failed jobs, each at the first second by which it is known to have ended. Where
-- only sums are kept, that is the end of the quarter of an hour in which it was created.
SELECT * FROM (
  SELECT location, project_id, reservation_id, epoch_us(end_time) // 1000000 + 1 AS known_at,
         1 AS finished, (error_reason IS NOT NULL)::BIGINT AS failed
  FROM job_facts
  WHERE ${created} AND counted AND coalesce(state, 'DONE') = 'DONE'
    AND NOT is_kept(location, epoch_us(creation_time) // 1000000)
  UNION ALL
  SELECT location, project_id, reservation_id,
         epoch_us(creation_time) // 900000000 * 900 + 900, finished_jobs, errors
  FROM kept_jobs
  WHERE ${created}
)
WHERE known_at > ${from} AND known_at <= ${to}
