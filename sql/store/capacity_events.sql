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
),
events AS (
  SELECT *, last_value(action) OVER (
      PARTITION BY location, project_id, ${object} ORDER BY change_timestamp
      RANGE BETWEEN UNBOUNDED PRECEDING AND INTERVAL 1 MICROSECOND PRECEDING) AS earlier_action
  FROM (FROM seen UNION ALL BY NAME FROM absences)
),
-- The deletions of a live object that is made again at the same moment.
replaced AS (
  SELECT location, project_id, ${object}, moment AS change_timestamp, 'DELETE' AS action,
    true AS is_replaced
  FROM (
    SELECT location, project_id, ${object}, change_timestamp AS moment FROM ${log}
    WHERE action IN ('CREATE', 'DELETE') GROUP BY ALL HAVING count(*) > 1)
  JOIN ${log} USING (location, project_id, ${object})
  WHERE change_timestamp < moment
  GROUP BY location, project_id, ${object}, moment
  HAVING arg_max(action, change_timestamp) <> 'DELETE'
)
-- At one moment a change follows a snapshot, and changes go CREATE, DELETE, UPDATE, as in
-- Google's billing method, unless the CREATE replaces what was deleted.
SELECT * EXCLUDE (is_replaced), row_number() OVER (
    ORDER BY location, project_id, ${object}, change_timestamp,
      action NOT IN ('SNAPSHOT', 'ABSENT'), is_replaced NULLS LAST, action) AS position
FROM (FROM seen UNION ALL BY NAME FROM absences)
LEFT JOIN replaced USING (location, project_id, ${object}, change_timestamp, action)
