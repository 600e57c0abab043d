-- Makes reservation_runs agree with reservation_minutes for some whole UTC days.
DELETE FROM reservation_runs WHERE ${runs};

INSERT INTO reservation_runs
WITH minutes AS (
  SELECT epoch_us(period_start) // 60000000 * 60 AS minute, location, project_id, reservation_name,
    edition, coalesce(slot_capacity, slots_assigned) AS slot_capacity, autoscale_max_slots,
    ignore_idle_slots, max_slots, scaling_mode, reservation_group_path, is_creation_region,
    coalesce(period_autoscale_slot_seconds, autoscale_current_slots) IS NOT NULL
      OR per_second_details IS NOT NULL AS tells_autoscale,
    capacity_seconds(per_second_details) AS details,
    -- Element 4 is slots_assigned.
    len(details) = 60 AND details[1][4] <> details[60][4] AND details[1][4] >= 0
      AND details[60][4] >= 0 AS baseline_changes
  FROM reservation_minutes
  WHERE ${minutes}
),
-- A minute in which the baseline changes is taken second by second.
parts AS (
  SELECT minute + part[1] AS from_second, from_second + if(baseline_changes, 1, 60) AS to_second,
    * EXCLUDE (minute, details, baseline_changes, part)
      REPLACE (if(baseline_changes, part[4], slot_capacity) AS slot_capacity)
  FROM (SELECT * REPLACE (NULL AS details), unnest(if(baseline_changes, details, [[0]])) AS part
        FROM minutes)
),
-- Parts that follow each other with no gap share a run: their end less their running length.
numbered AS (
  SELECT *, from_second // 86400 AS day,
    to_second - sum(to_second - from_second) OVER (
      PARTITION BY location, project_id, reservation_name, edition, slot_capacity,
        autoscale_max_slots, ignore_idle_slots, max_slots, scaling_mode, reservation_group_path,
        is_creation_region, tells_autoscale
      ORDER BY from_second ROWS UNBOUNDED PRECEDING) AS run
  FROM parts
)
SELECT * EXCLUDE (day, run)
FROM (SELECT min(from_second), max(to_second), * EXCLUDE (from_second, to_second)
      FROM numbered GROUP BY ALL)
ORDER BY 1;
