-- The tables that are not a copy of one BigQuery view; src/store/schema.cpp makes those from the
-- views' declarations. Slot time is in whole milliseconds. A `period` is the start of a stretch of
-- time, in seconds since 1970 UTC. Text that is unknown is NULL, never empty.

-- format, revision and whatever Writer::set_property leaves.
CREATE TABLE properties (name VARCHAR NOT NULL, value VARCHAR NOT NULL);

-- When each source was read. The windows of one source neither overlap nor touch.
CREATE TABLE coverage (
  view_name VARCHAR NOT NULL,
  location VARCHAR NOT NULL,
  scope VARCHAR NOT NULL,
  project_id VARCHAR NOT NULL,
  from_second BIGINT NOT NULL,
  to_second BIGINT NOT NULL
);

-- One row a job, appended in order of creation. Times are TIMESTAMP, in UTC. Read it through
-- job_facts.
CREATE TABLE job_rows (
  job_key BIGINT NOT NULL USING COMPRESSION uncompressed,  -- XXH3 of location, project and job ID
  parent_key BIGINT USING COMPRESSION rle,
  -- These two are shared: src/store/shared_columns.h
  keywords VARCHAR NOT NULL USING COMPRESSION dict_fsst,
  plan VARCHAR,
  ${job_columns},  -- the other fields of JOBS in src/model/views.cpp
  -- False if it is known only from the timeline, whose sum is then total_slot_ms.
  listed BOOLEAN USING COMPRESSION rle,
  labels_inherited BOOLEAN USING COMPRESSION rle,  -- the labels are those of its script
  is_script BOOLEAN USING COMPRESSION rle,  -- a script parent adds nothing to use, bytes or cost
  counted BOOLEAN USING COMPRESSION rle,    -- as a job: not a script, or one that failed by itself
  seen_until TIMESTAMP USING COMPRESSION rle,  -- an unfinished job runs or waits until then
  -- The periods of its rows in job_use lie between these. With none, both are its creation's.
  use_from BIGINT USING COMPRESSION rle,
  use_to BIGINT USING COMPRESSION rle,
  use_estimated BOOLEAN USING COMPRESSION rle,
  -- Its first row of job_use, unless that is long or in another reservation.
  first_slot_ms BIGINT USING COMPRESSION bitpacking,
  first_seconds BLOB USING COMPRESSION uncompressed
);

CREATE VIEW job_facts AS
SELECT * EXCLUDE (keywords, plan), ${split_columns}, rowid AS stored_order FROM job_rows;

-- The other rows of job_use. Few jobs have any.
CREATE TABLE later_use (
  period BIGINT NOT NULL,
  job_key BIGINT NOT NULL,
  location VARCHAR NOT NULL,
  reservation_id VARCHAR,
  edition VARCHAR,
  project_id VARCHAR,
  user_email VARCHAR,
  job_type VARCHAR,
  labels VARCHAR,
  query_hash VARCHAR,
  counted BOOLEAN,    -- false for a script parent
  estimated BOOLEAN,  -- spread from the job's total, for want of timeline rows
  slot_ms BIGINT,
  seconds BLOB USING COMPRESSION zstd  -- src/store/job_seconds.h
);

-- One row for each job, reservation and quarter of an hour. Each has the job's own columns, so that
-- no report needs a join. Every time zone's hours are made of whole quarters.
CREATE VIEW job_use AS
SELECT use_from AS period, job_key, location, reservation_id, edition, project_id, user_email,
  job_type, labels, query_hash, NOT is_script AS counted, use_estimated AS estimated,
  first_slot_ms AS slot_ms, first_seconds AS seconds
FROM job_facts WHERE first_slot_ms IS NOT NULL
UNION ALL FROM later_use;

-- Per-second sums over jobs, for each reservation and UTC hour.
CREATE TABLE demand_hours (
  period BIGINT NOT NULL,
  location VARCHAR NOT NULL,
  reservation_id VARCHAR,
  edition VARCHAR,
  slot_ms BIGINT,
  peak_slot_ms BIGINT,
  peak_running_jobs BIGINT,
  peak_pending_jobs BIGINT,
  -- One of these two, by its length: src/store/demand_packing.h
  short_seconds BLOB USING COMPRESSION uncompressed,
  long_seconds BLOB USING COMPRESSION zstd
);

-- Peaks cannot be summed across reservations, so each location has its own. NULL is all locations.
CREATE TABLE peak_hours (period BIGINT NOT NULL, location VARCHAR, peak_slot_ms BIGINT);

-- How many seconds of a UTC day a reservation spent at each level of use.
CREATE TABLE demand_days (
  period BIGINT NOT NULL,
  location VARCHAR NOT NULL,
  reservation_id VARCHAR NOT NULL,
  levels BLOB USING COMPRESSION uncompressed  -- src/store/day_levels.h
);

-- When each snapshot view was read. An object that a snapshot lacks did not exist then.
CREATE TABLE snapshots (
  view_name VARCHAR NOT NULL,
  location VARCHAR NOT NULL,
  project_id VARCHAR NOT NULL,
  observed_at TIMESTAMP NOT NULL
);

CREATE TABLE project_options (
  location VARCHAR NOT NULL,
  project_id VARCHAR NOT NULL,
  name VARCHAR NOT NULL,
  value VARCHAR NOT NULL
);

-- reservation_minutes as runs of equal settings. No run crosses a UTC midnight.
CREATE TABLE reservation_runs (
  from_second BIGINT NOT NULL,
  to_second BIGINT NOT NULL,
  location VARCHAR NOT NULL,
  project_id VARCHAR NOT NULL,
  reservation_name VARCHAR NOT NULL,
  edition VARCHAR,
  slot_capacity BIGINT,
  autoscale_max_slots BIGINT,
  ignore_idle_slots BOOLEAN,
  max_slots BIGINT,
  scaling_mode VARCHAR,
  reservation_group_path VARCHAR,
  is_creation_region BOOLEAN,
  tells_autoscale BOOLEAN
);

-- The alerts that are firing, or that have cleared and still owe a post: src/alerts/journal.h.
CREATE TABLE alerts (
  position BIGINT NOT NULL,
  rule VARCHAR NOT NULL,
  subject VARCHAR NOT NULL,
  location VARCHAR,
  fired_second BIGINT NOT NULL,
  cleared_second BIGINT,
  summary VARCHAR NOT NULL,
  page VARCHAR NOT NULL,
  firing_posted BOOLEAN NOT NULL
);

CREATE TABLE alert_jobs (
  alert_position BIGINT NOT NULL,
  job_id VARCHAR NOT NULL,
  project_id VARCHAR,
  user_email VARCHAR,
  slot_hours DOUBLE NOT NULL
);

CREATE TABLE alert_progress (rule VARCHAR NOT NULL, location VARCHAR, judged_second BIGINT NOT NULL);

-- Whole UTC hours whose sums (src/model/sums.h) and demand are the only copy. Jobs that are stored
-- for such an hour are for looking at, and add nothing to any total.
CREATE TABLE kept_hours (
  location VARCHAR NOT NULL,
  kind VARCHAR NOT NULL,        -- sealed: its jobs were pruned; summary: BigQuery computed it
  label_keys VARCHAR NOT NULL,  -- in a summary, the only labels kept, joined by commas
  from_second BIGINT NOT NULL,
  to_second BIGINT NOT NULL
);

-- In a summary, the waits of interactive jobs that no other wait of their reservation contains, as
-- far as they had come by the end of each hour that they touch. Alerts need no others.
CREATE TABLE kept_waits (
  period BIGINT NOT NULL,
  location VARCHAR NOT NULL,
  reservation_id VARCHAR,
  from_second BIGINT NOT NULL,
  to_second BIGINT NOT NULL
);

-- The earlier runs of heavy jobs, where summaries left them out: src/store/usual_runs.h.
CREATE TABLE kept_runs (
  job_key BIGINT NOT NULL,
  query_hash VARCHAR,           -- as it was when they were read
  from_second BIGINT NOT NULL,  -- how far back they were looked for
  slot_ms VARCHAR               -- of each, joined by commas
);
