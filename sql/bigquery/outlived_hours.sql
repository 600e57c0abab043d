-- DuckDB SQL: the hours whose sums count more unfinished jobs than are known to be so still.
SELECT epoch_us(creation_time) // 3600000000 * 3600 AS hour
FROM (
  SELECT creation_time, jobs FROM kept_jobs
  WHERE location = ${location} AND ${created} AND state IN ('PENDING', 'RUNNING')
  UNION ALL
  SELECT creation_time, -1 FROM job_facts
  WHERE location = ${location} AND ${created} AND counted AND seen_until >= ${until}
)
GROUP BY hour
HAVING sum(jobs) > 0
