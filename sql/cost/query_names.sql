-- What the latest run of each query tells of its name.
SELECT
  query_hash,
  arg_max(labels, creation_time),
  arg_max(destination_table, creation_time),
  arg_max(referenced_tables, creation_time)
FROM job_facts
WHERE ${created} AND query_hash IS NOT NULL AND ${hashes}
GROUP BY query_hash
