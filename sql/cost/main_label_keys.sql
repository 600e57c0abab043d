-- The two label keys that the most slot time carries.
SELECT key
FROM (
  SELECT unnest(json_keys(labels)) AS key, slot_ms
  FROM (SELECT labels, sum(slot_ms) AS slot_ms FROM use_rows WHERE ${window} AND ${where} GROUP BY labels)
)
GROUP BY key
ORDER BY sum(slot_ms) DESC, key
LIMIT 2
