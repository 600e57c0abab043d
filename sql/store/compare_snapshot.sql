-- One admin project's staged snapshot against its latest stored one: the rows added, updated and
-- known, and whether a stored snapshot exists that has no others.
CREATE OR REPLACE TEMP TABLE new_snapshot AS
SELECT * FROM ${staged}
WHERE location = ${location} AND project_id = ${project}
QUALIFY row_number() OVER (PARTITION BY ${object} ORDER BY rowid DESC) = 1;

WITH latest AS (
  -- Not max(): DuckDB 1.5.1 fails on it when the filter rules out all of a transaction's new rows.
  SELECT arg_max(observed_at, observed_at) AS observed_at FROM snapshots
  WHERE view_name = ${view} AND location = ${location} AND project_id = ${project}
),
old AS (
  SELECT * EXCLUDE (observed_at) FROM ${table} JOIN latest USING (observed_at)
  WHERE location = ${location} AND project_id = ${project}
),
changed AS (FROM new_snapshot EXCEPT FROM old)
SELECT
  count(*) FILTER (${object} NOT IN (SELECT ${object} FROM old)),
  count(*) FILTER (${object} IN (SELECT ${object} FROM old)),
  (SELECT count(*) FROM new_snapshot) - count(*),
  (SELECT observed_at IS NOT NULL FROM latest)
    AND (SELECT count(*) FROM old) = (SELECT count(*) FROM new_snapshot)
FROM changed;
