-- Seconds with equal values travel once: a bit for each of those seconds, then the six values.
SELECT STRING_AGG(FORMAT('%t,%t,%t,%t,%t,%t,%t', bits, scaled, most, assigned, most_assigned, borrowed, lent), ' ')
FROM (
  SELECT detail.autoscale_current_slots AS scaled, detail.autoscale_max_slots AS most,
    detail.slots_assigned AS assigned, detail.slots_max_assigned AS most_assigned,
    ${borrowed} AS borrowed, ${lent} AS lent,
    BIT_OR(1 << EXTRACT(SECOND FROM detail.start_time)) AS bits
  FROM UNNEST(per_second_details) AS detail
  GROUP BY scaled, most, assigned, most_assigned, borrowed, lent
)
