-- DuckDB SQL: the heavy jobs whose usual runs have not been read, or were read before the job had
-- its hash or before history reached as far back.
SELECT job_key, project_id, query_hash, destination_table, created, from_second
FROM (
  SELECT *, epoch_us(creation_time) // 1000000 AS created,
         greatest(created - ${reach}, ${read_from}) AS from_second
  FROM job_facts
  WHERE location = ${location} AND project_id IS NOT NULL AND ${heavy}
) AS heavy
WHERE coalesce(query_hash, destination_table) IS NOT NULL AND NOT EXISTS (
  FROM kept_runs AS kept
  WHERE kept.job_key = heavy.job_key AND kept.query_hash IS NOT DISTINCT FROM heavy.query_hash
    AND kept.from_second <= heavy.from_second)
ORDER BY created
