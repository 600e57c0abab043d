-- For each reservation, the interactive jobs that waited long, and the one that waited longest.
-- Batch jobs are meant to wait.
SELECT reservation_id, count(*), max(waited) AS longest,
       arg_max(job_id, (waited, job_key)), arg_max(project_id, (waited, job_key))
FROM (
  SELECT *, epoch(CASE WHEN state = 'PENDING' THEN least(seen_until, ${now})
                       ELSE coalesce(start_time, end_time) END) - epoch(creation_time) AS waited
  FROM job_facts
  WHERE ${window} AND counted AND priority IS DISTINCT FROM 'BATCH' AND (${filters})
)
WHERE waited >= ${least_seconds}
GROUP BY reservation_id
ORDER BY sum(waited) DESC, reservation_id
