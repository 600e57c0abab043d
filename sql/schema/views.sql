-- The slot time that counts towards totals, by quarter of an hour.
CREATE VIEW use_rows AS
SELECT period, location, reservation_id, edition, project_id, user_email, job_type, labels,
  query_hash, slot_ms, CASE WHEN estimated THEN slot_ms ELSE 0 END AS estimated_slot_ms
FROM job_use
WHERE counted;
