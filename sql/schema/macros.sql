-- GoogleSQL's names for the functions that src/model/sums.cpp uses.
CREATE MACRO unix_micros(moment) AS epoch_us(moment);
CREATE MACRO regexp_contains(text, pattern) AS regexp_matches(text, pattern);

-- Whether kept_hours holds this second of a location. src/store/kept_hours.cpp rewrites it with
-- the windows spelled out, so that it costs nothing where there are none.
CREATE MACRO is_kept(place, moment) AS false;
