-- DuckDB SQL: the days on which jobs were created that may still have run at some later moment.
SELECT DISTINCT epoch_us(creation_time) // 86400000000 * 86400
FROM job_facts
WHERE location = ${location} AND ${created}
  AND (seen_until >= ${moment} - INTERVAL 1 DAY OR end_time >= ${moment})
