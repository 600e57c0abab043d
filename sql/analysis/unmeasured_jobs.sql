-- When each job ran that was last seen running, with no slot time, samples or timeline rows yet.
SELECT location, use_from, use_to FROM job_facts
WHERE seen_until IS NOT NULL AND state = 'RUNNING' AND total_slot_ms IS NULL AND timeline IS NULL
  AND NOT is_script AND use_estimated AND use_from < use_to
