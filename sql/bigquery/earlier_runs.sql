-- The latest runs of one query in one project. Only those that succeeded have a hash.
SELECT project_id, job_id
FROM ${jobs}
WHERE ${created} AND project_id = ${project}
  AND query_info.query_hashes.normalized_literals = ${hash}
ORDER BY creation_time DESC, job_id
LIMIT 30
