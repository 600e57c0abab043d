-- Finished and failed jobs, each at the first second by which it is known to have ended. Where
-- only sums are kept, that is the end of its minute.
SELECT * FROM (
  SELECT location, project_id, reservation_id,
         epoch_us(end_time) // 1000000
           + IF(is_kept(location, epoch_us(end_time) // 1000000), 60, 1) AS known_at,
         finished_jobs AS finished, errors AS failed
  FROM outcome_rows
  WHERE ${ended}
)
WHERE known_at > ${from} AND known_at <= ${to}
