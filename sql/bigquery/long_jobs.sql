-- The jobs that a window may have to look further back for: the unfinished, and the long-lived.
SELECT project_id, job_id, UNIX_SECONDS(creation_time) AS created,
  IF(state = 'DONE', UNIX_SECONDS(end_time), NULL) AS ended
FROM ${jobs}
WHERE ${created}
  AND (state != 'DONE'
    OR (end_time >= ${active_from} AND UNIX_SECONDS(end_time) - UNIX_SECONDS(creation_time) >= ${lookback}))
