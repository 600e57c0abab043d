-- Why most of a project's failed jobs failed.
SELECT error_reason
FROM (${outcomes})
WHERE failed > 0 AND ${project}
GROUP BY error_reason
ORDER BY sum(failed) DESC, error_reason
LIMIT 1
