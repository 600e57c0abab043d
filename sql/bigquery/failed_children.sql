-- The failed statements, created after some moment, of the scripts created before it.
SELECT project_id, job_id
FROM ${jobs}
WHERE ${after} AND error_result.reason IS NOT NULL
  AND parent_job_id IN (SELECT job_id FROM ${jobs} WHERE ${before})
