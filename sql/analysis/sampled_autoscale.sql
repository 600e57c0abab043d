-- The reservations with autoscaled minutes that have neither a charge nor seconds: only a snapshot.
SELECT DISTINCT ${id}
FROM reservation_minutes
WHERE ${window} AND period_autoscale_slot_seconds IS NULL AND per_second_details IS NULL
  AND autoscale_current_slots > 0
ORDER BY 1
