-- The parts of finished jobs' runs that lie before or after all of their timeline rows.
WITH runs AS (
  SELECT location, epoch_us(start_time) // 1000000 AS started, epoch_us(end_time) // 1000000 AS ended,
    use_from, use_to
  FROM job_facts
  WHERE listed AND NOT is_script AND total_slot_ms > 0 AND use_from < use_to
)
SELECT location, started, use_from FROM runs WHERE started < use_from
UNION ALL
SELECT location, use_to, ended FROM runs WHERE use_to < ended
