-- The second in which a month's queries use up its free bytes, and the share of that second's
-- bytes that is still free. No row if they never do.
SELECT period, 1 - (so_far - ${free_bytes}) / bytes
FROM (
  SELECT period, bytes, sum(bytes) OVER (ORDER BY period) AS so_far
  FROM (
    SELECT period, sum(bytes_billed - model_bytes) AS bytes FROM (
${jobs}
    ) GROUP BY period
  )
)
WHERE so_far > ${free_bytes}
ORDER BY period
LIMIT 1
