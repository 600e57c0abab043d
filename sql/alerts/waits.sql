-- The long waits of interactive jobs, in seconds since 1970. Batch jobs are meant to wait.
SELECT location, reservation_id, floor(epoch(creation_time))::BIGINT AS from_second,
       floor(epoch(CASE WHEN state = 'PENDING' THEN seen_until
                        ELSE coalesce(start_time, end_time) END))::BIGINT AS to_second
FROM job_facts
WHERE ${created} AND counted AND priority IS DISTINCT FROM 'BATCH'
  AND to_second - from_second >= ${least_seconds} AND to_second > ${ends_after}
ORDER BY from_second
