-- One job, its script and its statements.
SELECT project_id, job_id
FROM ${jobs}
WHERE ${created} AND project_id = ${project}
  AND (job_id IN (${job}, ${script}) OR parent_job_id = ${job})
ORDER BY creation_time, job_id
LIMIT 1000
