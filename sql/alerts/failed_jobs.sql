-- A project's heaviest failed jobs, each beside the commonest reason of them all.
SELECT job_id, user_email, total_slot_ms, mode(error_reason) OVER ()
FROM job_facts
WHERE ${created} AND ${ended} AND counted AND error_reason IS NOT NULL
  AND location = ${location} AND project_id IS NOT DISTINCT FROM ${project}
ORDER BY total_slot_ms DESC NULLS LAST, end_time DESC, job_key
LIMIT ${most}
