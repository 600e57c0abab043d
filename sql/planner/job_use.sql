-- Each job's packed seconds, in order. Outside reservations only queries matter to the planner:
-- other jobs are free there.
SELECT job_key, period, location, reservation_id, project_id, estimated, seconds
FROM job_use
WHERE ${window}
  AND counted
  AND CASE WHEN reservation_id IS NULL THEN coalesce(job_type, 'QUERY') = 'QUERY'
    ELSE reservation_id <> ${free_pool} END
ORDER BY job_key, reservation_id, period
