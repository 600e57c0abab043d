-- Each query's heaviest run of over a slot-hour, so that a big nightly query does not crowd out the
-- rest.
SELECT job_key, creation_time
FROM job_facts
WHERE ${window} AND NOT is_script AND total_slot_ms > 3600000 AND (${filters})
QUALIFY row_number() OVER (
  PARTITION BY coalesce(query_hash, job_id) ORDER BY total_slot_ms DESC, job_key) = 1
ORDER BY total_slot_ms DESC, job_key
LIMIT ${most}
