-- The slot time that counts towards totals, by quarter of an hour.
CREATE VIEW use_rows AS
SELECT period, location, reservation_id, edition, project_id, user_email, job_type, labels,
  query_hash, slot_ms, CASE WHEN estimated THEN slot_ms ELSE 0 END AS estimated_slot_ms
FROM job_use
WHERE counted;

-- The jobs that count towards totals, as measures that can be summed.
CREATE VIEW job_counts AS
SELECT creation_time, location, reservation_id, edition, project_id, user_email, job_type, labels,
  query_hash, statement_type, state, error_reason,
  1 AS jobs,
  (coalesce(state, 'DONE') = 'DONE')::INTEGER AS finished_jobs,
  (coalesce(state, 'DONE') = 'DONE' AND error_reason IS NOT NULL)::INTEGER AS errors,
  CASE WHEN NOT is_script THEN total_bytes_processed END AS bytes_processed,
  epoch_us(end_time) - epoch_us(start_time) AS run_micros,
  (run_micros IS NOT NULL)::INTEGER AS timed_jobs
FROM job_facts
WHERE counted;
