-- One row for each run of a Parquet timeline's rows: src/ingest/timeline_runs.h.
SELECT ${columns}, packed_seconds, file_row_number
FROM (
  SELECT *, file_row_number,
    gather_seconds(hash(${job}), ${start}, ${slot_ms}, ${runnable_units}, ${state}) AS packed_seconds
  FROM ${file}
)
WHERE packed_seconds IS NOT NULL
