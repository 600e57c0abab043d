-- In pruned and summary hours, each project's slot time that no stored job explains. Outside
-- reservations only queries matter.
SELECT period // 3600 * 3600, reservation_id, project_id,
  coalesce(job_type IN ('LOAD', 'EXTRACT', 'COPY'), false) AS is_pipeline, sum(slot_ms)::BIGINT AS rest_ms
FROM (
  SELECT period, location, reservation_id, project_id, job_type, slot_ms FROM kept_use
  UNION ALL
  SELECT period, location, reservation_id, project_id, job_type, -slot_ms
  FROM job_use WHERE counted AND is_kept(location, period)
)
WHERE ${window}
  AND location = ${location}
  AND CASE WHEN reservation_id IS NULL THEN NOT is_pipeline ELSE reservation_id <> ${free_pool} END
GROUP BY ALL
HAVING rest_ms > 0
