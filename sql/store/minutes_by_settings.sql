-- The minutes that are alike in all that reservation_runs keeps, and in their seconds. The columns
-- from location on are that table's.
SELECT list(period_start), per_second_details, location, project_id, reservation_name, edition,
  coalesce(slot_capacity, slots_assigned), autoscale_max_slots, ignore_idle_slots, max_slots,
  scaling_mode, reservation_group_path, is_creation_region,
  coalesce(period_autoscale_slot_seconds, autoscale_current_slots) IS NOT NULL
    OR per_second_details IS NOT NULL
FROM reservation_minutes
WHERE ${minutes}
GROUP BY ALL
