-- Several reservations together peak no lower than the highest of them, and no higher than either
-- the sum of their peaks or the peak of all use.
SELECT period, highest, least(summed, peak_slot_ms)
FROM (
  SELECT period, max(peak_slot_ms) AS highest, sum(peak_slot_ms)::BIGINT AS summed
  FROM demand_hours
  WHERE ${hours} AND (${filters})
  GROUP BY period
)
LEFT JOIN (SELECT period, peak_slot_ms FROM peak_hours WHERE ${hours} AND location IS NULL)
  USING (period)
