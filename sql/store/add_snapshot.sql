-- Keeps new_snapshot, in place of any that was taken at the same moment.
DELETE FROM ${table} WHERE location = ${location} AND project_id = ${project} AND observed_at = ${now};
DELETE FROM snapshots
WHERE view_name = ${view} AND location = ${location} AND project_id = ${project}
  AND observed_at = ${now};
INSERT INTO ${table} SELECT *, ${now} FROM new_snapshot;
INSERT INTO snapshots VALUES (${view}, ${location}, ${project}, ${now});
