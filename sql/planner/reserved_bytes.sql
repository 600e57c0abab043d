-- What the queries that ran in reservations would have been billed for on demand. A query that
-- reads anything is billed for at least 10 MB. The sum is NULL if no query tells its bytes.
SELECT
  location,
  project_id,
  sum(CASE
    WHEN job_type <> 'QUERY' OR cache_hit OR error_reason <> 'stopped' THEN 0
    WHEN total_bytes_billed > 0 THEN total_bytes_billed
    WHEN total_bytes_processed > 0 THEN greatest(total_bytes_processed, 10485760)
    ELSE coalesce(total_bytes_processed, total_bytes_billed)
  END)::DOUBLE
FROM job_facts
WHERE ${ended}
  AND reservation_id <> ${free_pool}
  AND is_script IS NOT TRUE
GROUP BY ALL
