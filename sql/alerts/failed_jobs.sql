-- A project's heaviest failed jobs.
SELECT job_id, user_email, total_slot_ms
FROM job_facts
WHERE ${created} AND ${ended} AND counted AND error_reason IS NOT NULL AND ${project}
ORDER BY total_slot_ms DESC NULLS LAST, end_time DESC, job_key
LIMIT ${most}
