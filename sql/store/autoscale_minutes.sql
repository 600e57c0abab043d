-- The minutes of the capacity timeline that may have autoscaled slots.
SELECT ${id}, period_start, period_autoscale_slot_seconds, autoscale_current_slots,
  per_second_details
FROM reservation_minutes
WHERE ${window} AND ${where}
  AND coalesce(period_autoscale_slot_seconds > 0,
               autoscale_current_slots > 0 OR per_second_details IS NOT NULL)
ORDER BY period_start
