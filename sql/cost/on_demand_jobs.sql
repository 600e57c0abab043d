-- What on-demand pricing charges for: the only place where costs read job_facts. The charge falls
-- at a job's end, which is its `period`. After the shared dimensions, every column is additive.
-- Scripts repeat their children. Cache hits and failures are free, but a cancelled job is not.
-- Loads, extracts and copies are free; background jobs have no type.
SELECT
  epoch_us(end_time) // 1000000 AS period,
  location, reservation_id, edition, project_id, user_email, job_type, labels, query_hash,
  1 AS jobs,
  coalesce(total_bytes_billed, 0) AS bytes_billed,
  -- The part of those bytes that trained a built-in model, as one of unknown type is taken to be.
  CASE WHEN statement_type = 'CREATE_MODEL' AND (model_type IS NULL OR regexp_matches(model_type,
    '^(LINEAR_REG|LOGISTIC_REG|KMEANS|PCA|ARIMA|CONTRIBUTION|MATRIX|MODEL_TYPE_UNSPECIFIED)'))
    THEN coalesce(total_bytes_billed, 0) ELSE 0 END AS model_bytes,
  CASE WHEN statement_type = 'CREATE_MODEL' AND model_type IS NULL
    THEN 1 ELSE 0 END AS untyped_models,
  -- Row-level security hides the bytes of a query, which is charged all the same.
  CASE WHEN job_type = 'QUERY' AND total_bytes_billed IS NULL AND error_reason IS NULL
    THEN 1 ELSE 0 END AS hidden_jobs
FROM job_facts
WHERE ${ended}
  AND reservation_id IS NULL
  AND is_script IS NOT TRUE
  AND cache_hit IS NOT TRUE
  AND coalesce(error_reason, 'stopped') = 'stopped'
  AND coalesce(job_type, 'QUERY') = 'QUERY'
