-- The minutes whose autoscaling was charged, but not told second by second.
SELECT DISTINCT ${id},
  epoch_us(period_start) // 60000000 * 60
FROM reservation_minutes
WHERE ${window} AND period_autoscale_slot_seconds > 0 AND per_second_details IS NULL
ORDER BY 2
