-- Every run of a hashed query. Only a complete, uncached run tells how long the query takes.
SELECT query_hash, creation_time, job_key,
       CASE WHEN error_reason IS NULL AND cache_hit IS NOT true
            THEN (epoch_us(end_time) - epoch_us(start_time)) / 1e6 END AS run_seconds,
       total_slot_ms, total_bytes_processed,
       (epoch_us(start_time) - epoch_us(creation_time)) / 1e6 AS queue_seconds,
       (hash(reservation_id) >> 1)::BIGINT AS reservation_key
FROM job_facts
WHERE ${window} AND query_hash IS NOT NULL AND NOT is_script AND (${filters})
