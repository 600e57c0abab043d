-- Picks from job_facts the jobs that were in use lately and have used this much in all. The sum is
-- of job_use, because BigQuery may not give the total of a job that is still running.
${created} AND use_to >= ${in_use_from} AND job_key IN (
  SELECT job_key FROM job_use
  WHERE ${periods} AND counted
  GROUP BY job_key HAVING sum(slot_ms) >= ${least_slot_ms}
)
ORDER BY creation_time, job_key
