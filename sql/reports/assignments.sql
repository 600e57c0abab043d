-- The live assignments, each with the present settings of its reservation. `none` is on-demand.
SELECT assignment_id, reservation_id, assignee_type, assignee_id, job_type, slot_capacity,
  autoscale_max_slots, edition, state, assignment_type, location
FROM (SELECT *, if(reservation_name <> 'none', ${id}, NULL) AS reservation_id FROM (${current}))
LEFT JOIN (VALUES ${reservations}) AS live(reservation_id, slot_capacity, autoscale_max_slots, edition)
  USING (reservation_id)
WHERE ${where}
ORDER BY reservation_id, assignee_id, job_type
