-- What the queries that ran in reservations would have been billed for on demand. The sum is NULL
-- if no query tells its bytes.
SELECT location, project_id, sum(bytes_if_on_demand)::DOUBLE
FROM outcome_rows
WHERE ${ended}
  AND reservation_id <> ${free_pool}
GROUP BY ALL
