-- One page of jobs. The state is trusted over the times: a waiting job may have a start time.
WITH timed AS (
  SELECT *, epoch_us(creation_time) AS created,
    CASE WHEN state IS DISTINCT FROM 'PENDING' THEN epoch_us(start_time) END AS started,
    CASE WHEN state IN ('PENDING', 'RUNNING')
      THEN greatest(least(epoch_us(seen_until), ${now}), coalesce(started, created))
      ELSE epoch_us(end_time) END AS ended
  FROM job_facts
  WHERE ${where}
),
figures AS NOT MATERIALIZED (
  SELECT *,
    -- A job that ends with no start and no use was cancelled in the queue.
    (coalesce(started, CASE WHEN state = 'PENDING' OR coalesce(total_slot_ms, 0) = 0 THEN ended END)
      - created) / 1e6 AS queue_seconds,
    (ended - started) / 1e6 AS run_seconds,
    total_slot_ms * 1e3 / nullif(ended - started, 0) AS avg_slots,
    total_slot_ms * 1e3 / nullif(ended - created, 0) AS avg_slots_since_creation
  FROM timed
)
SELECT ${columns} FROM figures ORDER BY ${order} NULLS LAST, stored_order ${page}
