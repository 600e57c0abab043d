-- On-demand charges for each period, location and group. The free share is the part of a second's
-- bytes that the free tier pays for.
SELECT
  ${period} AS bucket_period,
  location,
  sum(jobs),
  sum(bytes_billed)::DOUBLE,
  sum(model_bytes)::DOUBLE,
  sum((bytes_billed - model_bytes) * (${free_share})::DOUBLE),
  sum(untyped_models),
  sum(hidden_jobs)
  ${dimensions}
FROM (
${jobs}
)
WHERE ${where}
GROUP BY ALL
ORDER BY ALL
