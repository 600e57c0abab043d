-- src/store/capacity_events.h describes the result.
WITH seen AS (
  SELECT * FROM ${log}
  UNION ALL BY NAME
  SELECT * RENAME (observed_at AS change_timestamp), 'SNAPSHOT' AS action FROM ${snapshots}
),
objects AS (
  SELECT location, project_id, ${object}, min(change_timestamp) AS first_seen FROM seen GROUP BY ALL
),
absences AS (
  SELECT location, project_id, ${object}, observed_at AS change_timestamp, 'ABSENT' AS action
  FROM objects JOIN snapshots USING (location, project_id)
  ANTI JOIN ${snapshots} USING (location, project_id, ${object}, observed_at)
  WHERE view_name = ${view} AND observed_at > first_seen
)
-- At one moment a change follows a snapshot, and changes go CREATE, DELETE, UPDATE, as in
-- Google's billing method.
SELECT *, row_number() OVER (
    ORDER BY location, project_id, ${object}, change_timestamp,
      action NOT IN ('SNAPSHOT', 'ABSENT'), action) AS position
FROM (FROM seen UNION ALL BY NAME FROM absences)
