-- What on-demand pricing charges for, as src/model/sums.cpp defines it. The charge falls at a
-- job's end, which is its `period`.
SELECT epoch_us(end_time) // 1000000 AS period, * FROM on_demand_rows WHERE ${ended}
