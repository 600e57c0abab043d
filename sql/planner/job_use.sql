-- Each job's packed seconds, in order. Outside reservations only queries are charged for. Jobs of
-- the free pool matter only where an assignment may have taken them out of it.
SELECT job_key, period, location, reservation_id, project_id, estimated,
  coalesce(job_type IN ('LOAD', 'EXTRACT', 'COPY'), false), seconds
FROM job_use
WHERE ${window}
  AND counted
  AND CASE WHEN reservation_id IS NULL THEN coalesce(job_type, 'QUERY') = 'QUERY'
    ELSE reservation_id <> ${free_pool} OR ${with_free_pool} END
ORDER BY job_key, reservation_id, period
