-- The long waits of interactive jobs, in seconds since 1970. Batch jobs are meant to wait. A wait
-- that comes twice, or also cut short, changes no alert.
SELECT * FROM (
  SELECT location, reservation_id, floor(epoch(creation_time))::BIGINT AS from_second,
         floor(epoch(CASE WHEN state = 'PENDING' THEN seen_until
                          ELSE coalesce(start_time, end_time) END))::BIGINT AS to_second
  FROM job_facts
  WHERE ${created} AND NOT is_script AND priority IS DISTINCT FROM 'BATCH'
  UNION ALL
  SELECT location, reservation_id, from_second, to_second FROM kept_waits WHERE ${hours}
)
WHERE to_second - from_second >= ${least_seconds} AND to_second > ${ends_after}
ORDER BY from_second
