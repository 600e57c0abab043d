-- The reservations with minutes whose autoscaling was charged, but not told second by second.
SELECT DISTINCT concat(project_id, ':', location, '.', reservation_name)
FROM reservation_minutes
WHERE ${window} AND period_autoscale_slot_seconds > 0 AND per_second_details IS NULL
ORDER BY 1
