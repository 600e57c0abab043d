-- A made-up organization as BigQuery would export it, for the benchmark. DuckDB's CLI runs this
-- with the variables of bench/data.ts. It shares nothing with the demo, and nothing is tuned to it.
SET TimeZone = 'UTC';

CREATE MACRO setting(name) AS getvariable(name)::BIGINT;
CREATE MACRO chance(n, salt) AS (md5_number_lower(concat(n, salt, setting('seed'))) >> 11) / 2 ^ 53;
-- Bell-shaped, with mean 0 and deviation 1.
CREATE MACRO bell(n, salt) AS
  (chance(n, salt || 1) + chance(n, salt || 2) + chance(n, salt || 3) - 1.5) * 2;
CREATE MACRO moment(ms) AS make_timestamp(ms::BIGINT * 1000)::TIMESTAMPTZ;

CREATE TABLE work AS
WITH drawn AS (
  SELECT n + setting('first_job') AS n,
    floor(chance(n, 'p') ^ 2 * setting('projects'))::BIGINT AS project,
    project * 50 + floor(chance(n, 'q') ^ 2 * 50)::BIGINT AS query
  FROM range(setting('jobs')) AS numbers(n)
)
SELECT n, 'project-' || project AS project_id,
  'user' || (project * setting('users') // setting('projects')
             + floor(chance(n, 'u') ^ 2 * greatest(8, setting('users') // setting('projects')))::BIGINT)
    % setting('users') || '@example.com' AS user_email,
  'job_' || md5(n::VARCHAR)[:26] AS job_id,
  if(query % 17 = 0, 'LOAD', 'QUERY') AS job_type,
  if(query % 17 = 0, NULL, if(query % 4 = 0, 'MERGE', 'SELECT')) AS statement_type,
  if(query % 13 = 1, 'script_' || n, NULL) AS parent_job_id,
  CASE WHEN project % 10 <> 9 THEN 'admin:US.r' || project * 7 // 5 % setting('reservations')
       WHEN query % 17 = 0 THEN 'default-pipeline' END AS reservation_id,
  (setting('start_second') + chance(n, 't') * setting('seconds')) * 1000 // 1 AS drawn_ms,
  drawn_ms::BIGINT AS created_ms,
  created_ms + exp(5.2 + 1.2 * bell(n, 'w'))::BIGINT AS started_ms,
  started_ms + if(n < setting('long_jobs'), 40 * 3600000,
                  150 + exp(8.72 + 1.2 * bell(query, 's') + 1.1 * bell(n, 'r')))::BIGINT AS ended_ms,
  exp(3.2 + bell(query, 'x') + 0.4 * bell(n, 'y')) AS slots,
  if(chance(n, 'f') < 0.03, ['invalidQuery', 'notFound', 'stopped'][1 + n % 3], NULL) AS reason,
  if(project % 5 = 0, [], [{key: 'team', value: 'team' || project % 12}]) AS labels,
  md5(query::VARCHAR) AS query_hash
FROM drawn;

CREATE VIEW listed AS
FROM work UNION ALL
SELECT * REPLACE (parent_job_id AS job_id, NULL AS parent_job_id, 'SCRIPT' AS statement_type,
                  NULL AS reservation_id, NULL AS query_hash)
FROM work WHERE parent_job_id IS NOT NULL;

CREATE MACRO seconds_of(source) AS TABLE
SELECT *, (slots * (0.2 + hash(n, second) % 1600 / 1000)
  * greatest(0, least(ended_ms, second * 1000 + 1000) - greatest(started_ms, second * 1000)))::BIGINT
  AS slot_ms
FROM (SELECT *, unnest(range(created_ms // 1000, ended_ms // 1000 + 1)) AS second
      FROM query_table(source));

COPY (
  SELECT moment(created_ms) AS creation_time, project_id, user_email, job_id, job_type,
    statement_type, 'INTERACTIVE' AS priority, moment(started_ms) AS start_time,
    moment(ended_ms) AS end_time, 'DONE' AS state, reservation_id,
    if(reservation_id LIKE 'admin%', 'ENTERPRISE', NULL) AS edition,
    total * 30011 AS total_bytes_processed, (total * 30011 >> 20) << 20 AS total_bytes_billed,
    total AS total_slot_ms, false AS cache_hit, parent_job_id, labels,
    if(reason IS NULL, NULL, {reason: reason, message: 'The job failed: ' || reason}) AS error_result,
    {query_hashes: {normalized_literals: query_hash}} AS query_info
  FROM listed JOIN (SELECT n, sum(slot_ms)::BIGINT AS total FROM seconds_of(work) GROUP BY n) USING (n)
  ORDER BY created_ms
) TO 'jobs.parquet' (COMPRESSION zstd);

-- In the order of the view's partitions and clusters.
COPY (
  SELECT moment(second * 1000) AS period_start, slot_ms AS period_slot_ms, project_id, user_email,
    job_id, job_type, statement_type, parent_job_id, moment(created_ms) AS job_creation_time,
    moment(started_ms) AS job_start_time, moment(ended_ms) AS job_end_time,
    CASE WHEN ended_ms < second * 1000 + 1000 THEN 'DONE'
         WHEN started_ms < second * 1000 + 1000 THEN 'RUNNING' ELSE 'PENDING' END AS state,
    reservation_id
  FROM seconds_of(listed)
  ORDER BY created_ms // 86400000, project_id, second
) TO 'timeline.parquet' (COMPRESSION zstd);

COPY (
  SELECT TIMESTAMPTZ '2025-01-01' AS change_timestamp, 'CREATE' AS action, 'admin' AS project_id,
    'r' || r AS reservation_name, 50 * (r % 4) AS slot_capacity, r % 2 = 0 AS ignore_idle_slots,
    {current_slots: 0, max_slots: 20000} AS autoscale, 'ENTERPRISE' AS edition
  FROM range(setting('reservations')) AS numbers(r)
) TO 'reservations.parquet';
