-- Whether BigQuery flagged any stage of one job for skew, for shuffle quota and for slot contention.
SELECT bool_or(len(stage.partition_skew.skew_sources) > 0),
       bool_or(stage.insufficient_shuffle_quota),
       bool_or(stage.slot_contention)
FROM (
  SELECT unnest(json_transform(performance_insights -> 'stage_performance_standalone_insights', '[{
    "partition_skew": {"skew_sources": ["JSON"]},
    "insufficient_shuffle_quota": "BOOLEAN", "slot_contention": "BOOLEAN"
  }]')) AS stage
  FROM job_facts
  WHERE ${job}
)
