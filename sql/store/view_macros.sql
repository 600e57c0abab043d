-- They turn stored columns back into the arrays and records of BigQuery's views.
CREATE TEMP MACRO labels_of(json) AS coalesce(map_entries(json::JSON::MAP(VARCHAR, VARCHAR)), []);

CREATE TEMP MACRO table_of(name) AS CASE WHEN name IS NOT NULL THEN
  regexp_extract(name, '^(.*)\.([^.]*)\.([^.]*)$', ['project_id', 'dataset_id', 'table_id']) END;

CREATE TEMP MACRO details_of(packed, minute) AS coalesce([{
    start_time: minute + to_seconds(s[1]), autoscale_current_slots: nullif(s[2], -1),
    autoscale_max_slots: nullif(s[3], -1), slots_assigned: nullif(s[4], -1),
    slots_max_assigned: nullif(s[5], -1), borrowed_slots: nullif(s[6], -1),
    lent_slots: nullif(s[7], -1)
  } FOR s IN capacity_seconds(packed)], []);
