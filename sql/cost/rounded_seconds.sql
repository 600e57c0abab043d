-- Google's method for the change views rounds each stretch between two changes up to whole
-- seconds. That is the distance between the changes' whole seconds, and one second more exactly
-- when the later change has the larger fraction. Gives the whole second before each such change,
-- which is charged twice: for one plan's commitments, or with no plan for pay-as-you-go slots.
WITH commitments AS (
  SELECT *, lag(commitment_plan) OVER (
    PARTITION BY location, project_id, capacity_commitment_id ORDER BY change_timestamp
  ) AS plan_before
  FROM commitment_log
  WHERE coalesce(state, 'ACTIVE') = 'ACTIVE'
), changes AS (
  SELECT project_id, location, edition, NULL AS plan, change_timestamp FROM reservation_log
  UNION ALL
  SELECT project_id, location, edition,
    unnest(list_distinct([commitment_plan, plan_before]) || [NULL]), change_timestamp
  FROM commitments
), fractions AS (
  SELECT project_id, location, plan, change_timestamp,
    CASE WHEN edition IN ('STANDARD', 'ENTERPRISE_PLUS') THEN edition ELSE 'ENTERPRISE' END AS edition,
    epoch_us(change_timestamp) // 1000000 - 1 AS period,
    epoch_us(change_timestamp) % 1000000 AS fraction
  FROM changes
)
SELECT project_id, location, edition, plan, period
FROM fractions
QUALIFY ${window}
  AND fraction > lag(fraction) OVER (
    PARTITION BY project_id, location, edition, plan ORDER BY change_timestamp)
ORDER BY period
