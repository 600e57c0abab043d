-- One row a record, from a file that gives each element of an array a row of its own. On the
-- further rows the record's other cells are blank (the console) or repeated (UNNEST).
WITH numbered AS (
  SELECT *, row_number() OVER () AS position,
         CASE WHEN concat(${columns}) <> '' THEN struct_pack(${columns}) END AS written
  FROM (${rows})
),
filled AS (
  SELECT *, last_value(written IGNORE NULLS) OVER (ORDER BY position) AS record FROM numbered
)
SELECT record.*, ${arrays}
FROM filled
GROUP BY record
ORDER BY min(position)
