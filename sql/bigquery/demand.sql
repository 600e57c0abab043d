-- A row for each reservation and hour. For each second that is not idle it packs "second of the
-- hour,slot-ms,running jobs,pending jobs", with spaces between. A location's case may vary in an ID.
SELECT hour AS start, location, MIN(spelled) AS reservation_id, MAX(edition) AS edition,
  STRING_AGG(FORMAT('%d,%d,%d,%d', period - hour, slot_ms, running, pending), ' ' ORDER BY period)
    AS numbers
FROM (
  SELECT location, period, period - MOD(period, 3600) AS hour, LOWER(reservation_id) AS folded,
    MIN(reservation_id) AS spelled, MAX(edition) AS edition, SUM(slot_ms) AS slot_ms,
    COUNTIF(state = 'RUNNING') AS running, COUNTIF(state = 'PENDING') AS pending
  FROM job_use
  WHERE slot_ms != 0 OR state != 'DONE'
  GROUP BY location, period, hour, folded
)
GROUP BY location, hour, folded
