-- The live commitments. Only the change view and `bq ls` give their start and end times.
WITH terms AS (
  SELECT location, project_id, capacity_commitment_id,
    arg_max(commitment_start_time, change_timestamp) AS term_start,
    arg_max(commitment_end_time, change_timestamp) AS term_end
  FROM (FROM commitment_log UNION ALL BY NAME
        SELECT * RENAME (observed_at AS change_timestamp) FROM commitment_snapshots)
  GROUP BY ALL
)
SELECT * REPLACE (term_start AS commitment_start_time, term_end AS commitment_end_time)
FROM (${current}) LEFT JOIN terms USING (location, project_id, capacity_commitment_id)
WHERE state IS DISTINCT FROM 'FAILED'
  -- One that was not to renew has ended, even if the last export was made before it did.
  AND (renewal_plan = 'NONE' AND commitment_plan IN ('ANNUAL', 'THREE_YEAR')
       AND term_end > change_timestamp AND term_end <= ${now}) IS NOT TRUE
