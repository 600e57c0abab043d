-- Merges staged rows of a change view or of the capacity timeline into its table. A value that a
-- new row lacks stays as it was, so that an export of fewer columns erases nothing.
CREATE OR REPLACE TEMP TABLE changed_rows AS
WITH new AS (SELECT ${keys}, ${latest} FROM ${staged} GROUP BY ALL),
old AS (SELECT rowid AS old_row, * FROM ${table} WHERE ${window})
SELECT old.old_row, ${new_keys}, ${merged}
FROM new LEFT JOIN old ON ${same_key}
WHERE old.old_row IS NULL OR ${differs};

DELETE FROM ${table} WHERE ${window} AND rowid IN (SELECT old_row FROM changed_rows);
INSERT INTO ${table} BY NAME SELECT * EXCLUDE (old_row) FROM changed_rows ORDER BY ${time};
