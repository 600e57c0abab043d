-- The store's job_facts, derived as src/store/job_flush.cpp does. Each job stands once in its own
-- family and once in its script's, so that one pass over JOBS links them.
listed AS (
  SELECT ${fields},
    ARRAY_LENGTH(labels) > 0 AS has_labels,
    TO_JSON_STRING(ARRAY(
      SELECT label FROM UNNEST(labels) AS label WHERE ${is_kept_label} ORDER BY label.key
    )) AS own_labels
  FROM ${jobs}
  WHERE ${created}
),
linked AS (
  SELECT listed.*, family = job_id AS is_own,
    COUNTIF(family != job_id) OVER kin > 0 AS has_children,
    COUNTIF(family != job_id AND error_reason IS NOT NULL) OVER kin > 0 AS has_failed_child,
    MAX(IF(family = job_id, own_labels, NULL)) OVER kin AS family_labels
  FROM listed, UNNEST([job_id, parent_job_id]) AS family
  WHERE family IS NOT NULL
  WINDOW kin AS (PARTITION BY project_id, family)
),
described AS (
  SELECT *, IFNULL(statement_type = 'SCRIPT', has_children) AS is_script,
    IF(has_labels, own_labels,
      IFNULL(MAX(IF(is_own, NULL, family_labels)) OVER (PARTITION BY project_id, job_id), '[]')
    ) AS labels
  FROM linked
),
job_facts AS (
  SELECT *, ${location} AS location, CAST(NULL AS STRING) AS query_hash,
    NOT is_script OR (error_reason IS NOT NULL AND NOT has_failed_child) AS counted,
    IFNULL(state IN ('PENDING', 'RUNNING'), FALSE) AS unfinished
  FROM described
  WHERE is_own
)