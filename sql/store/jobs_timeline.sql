-- The recorded seconds of every job, unpacked. Estimates are not rows of BigQuery's view.
SELECT make_timestamp(s[1] * 1000000) AS period_start, s[2] AS period_slot_ms,
  ['PENDING', 'RUNNING', 'DONE'][s[3]] AS state, nullif(s[4], -1) AS period_estimated_runnable_units,
  creation_time AS job_creation_time, start_time AS job_start_time, end_time AS job_end_time, *
FROM (
  SELECT unnest(job_seconds(used.seconds, used.period)) AS s, used.reservation_id,
    CASE WHEN NOT labels_inherited THEN job.labels END AS labels,
    job.* EXCLUDE (state, reservation_id, labels)
  FROM job_use AS used JOIN job_facts AS job USING (job_key)
  WHERE NOT estimated)
