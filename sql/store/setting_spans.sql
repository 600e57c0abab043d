-- The events under which a commitment or an assignment was active, each with the next one's time.
SELECT location, project_id, ${object}, change_timestamp, lead(change_timestamp) OVER object,
  row_number() OVER object = 1, action = 'SNAPSHOT', ${columns}
FROM (${events})
WINDOW object AS (PARTITION BY location, project_id, ${object} ORDER BY position)
QUALIFY coalesce(action, '') NOT IN ('DELETE', 'ABSENT') AND coalesce(state, 'ACTIVE') = 'ACTIVE'
ORDER BY position
