-- A row for each reservation and hour, which packs the store's kept_waits as "from,to" in seconds
-- from the hour's start, with spaces between. No two end in the same second, however many jobs wait.
SELECT hour AS start, location, reservation_id,
  STRING_AGG(FORMAT('%d,%d', from_second - hour, to_second - hour), ' ' ORDER BY from_second)
    AS numbers
FROM (
  SELECT hour, location, reservation_id, from_second, to_second
  FROM (
    SELECT hour, location, reservation_id, from_second,
      LEAST(MAX(waited_until), hour + 3600) AS to_second
    FROM waits, UNNEST(GENERATE_ARRAY(GREATEST(from_second - MOD(from_second, 3600), ${from}),
      LEAST(waited_until, ${to} - 1), 3600)) AS hour
    WHERE NOT is_script AND NOT is_batch AND waited_until > from_second
    GROUP BY hour, location, reservation_id, from_second
  )
  WHERE TRUE
  QUALIFY to_second > IFNULL(MAX(to_second) OVER (PARTITION BY hour, reservation_id
    ORDER BY from_second ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
)
GROUP BY hour, location, reservation_id
