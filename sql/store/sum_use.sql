-- Fills one rollup of use for a window. Time order lets a reader skip the rest of the table.
INSERT INTO ${table}
SELECT period - period % ${grain} AS start, ${keys}, sum(slot_ms), sum(estimated_slot_ms)
FROM ${source}
WHERE ${window} AND slot_ms > 0
GROUP BY ALL
ORDER BY start
