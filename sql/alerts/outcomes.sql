-- Finished and failed jobs, each at the end of the minute in which it ended. That is all that sums
-- tell, and an alert must not depend on whether the jobs themselves are stored.
SELECT * FROM (
  SELECT location, project_id, reservation_id, error_reason,
         epoch_us(end_time) // 60000000 * 60 + 60 AS known_at,
         finished_jobs AS finished, errors AS failed
  FROM outcome_rows
  WHERE ${ended}
)
WHERE known_at > ${from} AND known_at <= ${to}
