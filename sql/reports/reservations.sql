-- The live reservations, with every column of RESERVATIONS.
SELECT * FROM (
  SELECT ${id} AS reservation_id, project_id,
    project_number, reservation_name, location, edition, slot_capacity, autoscale_current_slots,
    autoscale_max_slots, ignore_idle_slots, target_job_concurrency, max_slots, scaling_mode,
    reservation_group_path, scheduling_policy_max_slots, scheduling_policy_concurrency,
    primary_location, secondary_location, original_primary_location, labels, ddl
  FROM (${current}))
WHERE ${where}
ORDER BY reservation_id
