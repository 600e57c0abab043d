// The autoscaler's rule, for a number or for a vector of them. It has no include guard because
// lanes.cpp compiles it once for each instruction set.
//
// An increase holds the whole new level until `hold` seconds later. After that the level follows
// `wanted` down, and a drop starts no new hold.
template <typename Number>
inline void follow_demand(Number wanted, Number now, Number hold, Number& level,
                          Number& held_until) {
  held_until = IfThenElse(wanted > level, now + hold, held_until);
  level = IfThenElse(now > held_until, wanted, Max(wanted, level));
}
