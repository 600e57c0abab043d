-- Drops the jobs that lie wholly within some kept hours. One that reaches out of them still adds
-- to the totals of other hours, so it stays whole.
CREATE OR REPLACE TEMP TABLE dropped_jobs AS
SELECT job_key FROM job_facts
WHERE location = ${location} AND ${created}
  AND (use_from = use_to OR (use_from >= ${from} AND use_to <= ${to}))
  AND coalesce(epoch_us(end_time) < ${to} * 1000000::BIGINT, true);

DELETE FROM later_use WHERE ${periods} AND job_key IN (FROM dropped_jobs);
DELETE FROM job_rows WHERE ${created} AND job_key IN (FROM dropped_jobs);
