-- DuckDB SQL, unlike its neighbours: the stored jobs that may have seconds which are still unread.
SELECT project_id, job_id, creation_time, coalesce(seen_until, ${read_until}) AS read_until
FROM job_facts
WHERE location = ${location} AND project_id IS NOT NULL AND ${created}
  AND (
    -- An unfinished job that BigQuery has stopped listing is given up after a day.
    seen_until >= ${read_until} - INTERVAL 1 DAY
    OR end_time >= ${late_rows_from})
ORDER BY creation_time
