-- The live assignments, each with the present settings of its reservation.
SELECT assignment_id, reservation_id, assignee_type, assignee_id, job_type, slot_capacity,
  autoscale_max_slots, edition, state, assignment_type, location
FROM (SELECT *, concat(project_id, ':', location, '.', reservation_name) AS reservation_id
      FROM (${current}))
LEFT JOIN (VALUES ${reservations}) AS live(reservation_id, slot_capacity, autoscale_max_slots, edition)
  USING (reservation_id)
WHERE ${where}
ORDER BY reservation_id, assignee_id, job_type
