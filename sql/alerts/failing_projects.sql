-- For each project with enough failures to matter: its finished and failed jobs so far, at each
-- second by which more had ended.
WITH seconds AS (
  SELECT location, project_id, known_at, sum(finished) AS finished, sum(failed) AS failed
  FROM (${outcomes})
  GROUP BY ALL
)
SELECT location, project_id, known_at, sum(finished) OVER so_far, sum(failed) OVER so_far
FROM seconds
WINDOW project AS (PARTITION BY location, project_id),
       so_far AS (PARTITION BY location, project_id ORDER BY known_at)
QUALIFY sum(failed) FILTER (known_at > ${recent_from}) OVER project >= ${least_errors}
ORDER BY known_at
