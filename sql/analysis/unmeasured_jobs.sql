-- When each job ran that was last seen running, with no slot time, samples or timeline rows yet.
WITH running AS (
  SELECT job_key, location, use_from, use_to FROM job_facts
  WHERE seen_until IS NOT NULL AND state = 'RUNNING' AND total_slot_ms IS NULL AND timeline IS NULL
    AND NOT is_script
)
SELECT location, use_from, use_to FROM running
WHERE job_key IN (
  SELECT job_key FROM job_use WHERE estimated AND period >= (SELECT min(use_from) FROM running))
