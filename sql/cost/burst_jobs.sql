-- The use, second by second, of every job that may have made these reservations scale up.
SELECT period, job_key, seconds, reservation_id, query_hash, project_id, user_email,
  ${selected} AS selected
FROM job_use
WHERE ${window} AND ${reservations} AND counted AND slot_ms > 0
