-- The store's job_use, with a row for each second, derived as src/store/job_use_rows.cpp does. A job
-- with no timeline rows is spread evenly, as in src/model/use_estimate.cpp.
sighted AS (
  SELECT project_id, job_id, UNIX_SECONDS(period_start) AS seen_second, state AS seen_state,
    IFNULL(period_slot_ms, 0) AS seen_slot_ms, NULLIF(reservation_id, '') AS ran_in,
    COUNT(NULLIF(reservation_id, '')) OVER (PARTITION BY project_id, job_id) > 0 AS names_any,
    SUM(period_slot_ms) OVER (PARTITION BY project_id, job_id) AS seen_so_far
  FROM ${timeline}
  WHERE ${job_created}
    AND period_start < ${until}
  QUALIFY ROW_NUMBER() OVER (
    PARTITION BY project_id, job_id, period_start
    ORDER BY period_slot_ms DESC, state = 'DONE' DESC, state DESC, reservation_id DESC) = 1
),
ended AS (
  SELECT *, UNIX_MICROS(IF(unfinished, ${until}, IFNULL(end_time, creation_time))) AS known_micros,
    IFNULL(state = 'PENDING', FALSE)
      OR (NOT unfinished AND start_time IS NULL AND IFNULL(total_slot_ms, 0) = 0) AS only_waited
  FROM job_facts
  WHERE NOT is_script
),
started AS (
  SELECT *,
    IF(only_waited, known_micros, UNIX_MICROS(IFNULL(start_time, creation_time))) AS start_micros
  FROM ended
),
runs AS (
  SELECT *, DIV(start_micros, 1000000) AS start_second,
    GREATEST(known_micros - start_micros, 0) AS length_micros,
    CAST(IFNULL(total_slot_ms, 0) AS NUMERIC) AS whole_slot_ms
  FROM started
),
seconds AS (
  SELECT period, job_id, parent_job_id, location, edition, project_id, user_email, job_type, labels,
    reservation_id AS own_reservation_id, IFNULL(seen_so_far, total_slot_ms) AS used_so_far,
    query_hash, TRUE AS counted, seen_second IS NULL AS estimated,
    IF(ran_in IS NULL AND (names_any IS NOT TRUE OR seen_slot_ms = 0), reservation_id, ran_in)
      AS reservation_id,
    CASE
      WHEN seen_second IS NOT NULL THEN seen_slot_ms
      WHEN period < start_second THEN 0
      WHEN length_micros = 0 THEN CAST(whole_slot_ms AS INT64)
      ELSE CAST(
        DIV(whole_slot_ms * LEAST((period + 1) * 1000000 - start_micros, length_micros), length_micros)
        - DIV(whole_slot_ms * GREATEST(period * 1000000 - start_micros, 0), length_micros) AS INT64)
    END AS slot_ms,
    CASE
      WHEN seen_second IS NOT NULL THEN seen_state
      WHEN period < start_second THEN 'PENDING'
      WHEN NOT unfinished AND start_micros + length_micros < (period + 1) * 1000000 THEN 'DONE'
      ELSE 'RUNNING'
    END AS state
  FROM runs
  LEFT JOIN sighted USING (project_id, job_id)
  CROSS JOIN UNNEST(IF(seen_second IS NOT NULL, [seen_second], GENERATE_ARRAY(
    GREATEST(LEAST(UNIX_SECONDS(creation_time), start_second), ${from}),
    LEAST(${to} - 1, IF(only_waited, start_second - 1,
      GREATEST(start_second, DIV(start_micros + length_micros - 1, 1000000))))))) AS period
  WHERE period >= ${from} AND period < ${to}
),
job_use AS (
  SELECT * REPLACE (
    IF(LOWER(reservation_id) IS NOT DISTINCT FROM LOWER(own_reservation_id), edition, NULL) AS edition)
  FROM seconds
),
waits AS (
  SELECT *, IFNULL(priority = 'BATCH', FALSE) AS is_batch, UNIX_SECONDS(creation_time) AS from_second,
    UNIX_SECONDS(IF(state = 'PENDING', ${until}, IFNULL(start_time, end_time))) AS waited_until
  FROM job_facts
)