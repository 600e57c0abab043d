-- A row for each job and reservation that it ran in. `seconds` packs its timeline: for each second,
-- "distance from base_second,first letter of the state,slot-ms,runnable units", with spaces between.
-- The timeline is the largest view and BigQuery bills by the column, so only JOBS describes the job.
WITH ${chosen}jobs AS (
  SELECT ${fields}
  FROM ${jobs}${only_chosen}
  WHERE ${created}
    AND (state != 'DONE' OR end_time IS NULL OR end_time >= ${active_from})
),
packed AS (
  SELECT project_id, job_id, reservation_id, UNIX_SECONDS(job_creation_time) AS base_second,
    STRING_AGG(CONCAT(
      CAST(UNIX_SECONDS(period_start) - UNIX_SECONDS(job_creation_time) AS STRING), ',',
      IFNULL(SUBSTR(state, 1, 1), ''), ',',
      CAST(IFNULL(period_slot_ms, 0) AS STRING), ',',
      IFNULL(CAST(period_estimated_runnable_units AS STRING), '')
    ), ' ' ORDER BY period_start) AS seconds
  FROM ${timeline}${only_chosen}
  WHERE ${job_created}
    AND ${seconds}
  GROUP BY project_id, job_id, reservation_id, base_second
)
SELECT jobs.*, packed.reservation_id AS ran_in, packed.base_second, packed.seconds
FROM jobs
LEFT JOIN packed ON packed.project_id = jobs.project_id AND packed.job_id = jobs.job_id
