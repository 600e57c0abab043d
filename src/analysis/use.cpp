#include "analysis/use.h"

#include <ankerl/unordered_dense.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "analysis/quarter_shares.h"
#include "base/error.h"
#include "base/text.h"
#include "store/job_seconds.h"
#include "store/sql.h"
#include "store/use_rollups.h"

namespace slotwise::analysis {
namespace {

// Sorts by bucket, and adds up the entries of each.
void settle(UseGroup& group) {
  auto& entries = group.slot_ms_by_bucket;
  if (!std::ranges::is_sorted(entries, {}, &std::pair<uint32_t, int64_t>::first)) {
    std::ranges::sort(entries);
  }
  size_t kept = 0;
  for (const auto& [bucket, slot_ms] : entries) {
    if (kept > 0 && entries[kept - 1].first == bucket) {
      entries[kept - 1].second += slot_ms;
    } else {
      entries[kept++] = {bucket, slot_ms};
    }
  }
  entries.resize(kept);
}

std::vector<std::pair<uint32_t, int64_t>> without_zeros(const std::vector<int64_t>& by_bucket) {
  std::vector<std::pair<uint32_t, int64_t>> entries;
  for (uint32_t bucket = 0; bucket < by_bucket.size(); ++bucket) {
    if (by_bucket[bucket] != 0) entries.emplace_back(bucket, by_bucket[bucket]);
  }
  return entries;
}

class UseReader {
 public:
  UseReader(const Selection& selection, const std::vector<Dimension>& dimensions,
            const Buckets& buckets)
      : selection_(selection), buckets_(buckets), columns_(selection.filtered_columns()) {
    for (const Dimension& dimension : dimensions) {
      keys_sql_ += ", " + dimension.sql;
      columns_.insert(columns_.end(), dimension.stored_columns.begin(),
                      dimension.stored_columns.end());
    }
    if (needs_reason() && !selection.kept().empty()) {
      throw UsageError(
          "--by reason needs every job, but for part of this window the store keeps only totals");
    }
  }

  // The middle of the window comes from the coarsest table that fits, and its ends from finer ones.
  void read(Window window, size_t grain_index = 0) {
    constexpr std::array kGrains{kDay, kHour, kQuarterHour};
    if (window.empty()) return;
    if (grain_index == kGrains.size()) {
      read_seconds(window);
      return read_kept_seconds(window);
    }
    const Second grain = kGrains.at(grain_index);
    const Window middle = window.inner(grain);
    const std::string table = table_of(grain);
    if (middle.empty() || table.empty() || !buckets_.aligned_to(grain)) {
      return read(window, grain_index + 1);
    }
    read({window.from, middle.from}, grain_index + 1);
    grain == kHour ? read_hours(table, middle)
                   : read_table(table, middle, grain == kQuarterHour || keys_sql_.empty());
    read({middle.to, window.to}, grain_index + 1);
  }

  Use finish() && {
    for (UseGroup& group : use_.groups) settle(group);
    std::ranges::sort(use_.groups, [](const UseGroup& first, const UseGroup& second) {
      return std::tie(second.slot_ms, first.key) < std::tie(first.slot_ms, second.key);
    });
    return std::move(use_);
  }

 private:
  static constexpr size_t kFirstKey = 3;

  bool needs_reason() const { return std::ranges::contains(columns_, "error_reason"); }

  // Only job_facts holds why a job failed.
  std::string job_use() const {
    if (!needs_reason()) return "job_use";
    return store::sql_file("analysis/use_with_reason",
                           {{"from", std::to_string(buckets_.window().from)},
                            {"to", std::to_string(buckets_.window().to)}});
  }

  std::string table_of(Second grain) const {
    if (grain == kQuarterHour) return needs_reason() ? job_use() : "use_rows";
    for (const store::UseRollup& rollup : store::use_rollups()) {
      const auto is_key = [&](const std::string& column) {
        return std::ranges::contains(rollup.keys, column);
      };
      if (std::ranges::all_of(columns_, is_key)) return rollup.table;
    }
    return {};
  }

  // A rollup has few rows for each group and bucket, so grouping them in SQL first gains nothing.
  void read_table(const std::string& table, Window window, bool has_many_rows) {
    const bool one_bucket = buckets_.index(window.from) == buckets_.index(window.to - 1);
    const std::string sums = one_bucket      ? "min(period), sum(slot_ms), sum(estimated_slot_ms)"
                             : has_many_rows ? "period, sum(slot_ms), sum(estimated_slot_ms)"
                                             : "period, slot_ms, estimated_slot_ms";
    store::Result rows = selection_.reader().query(
        fmt::format("SELECT {}{} FROM {} WHERE {} AND {} {}", sums, keys_sql_, table,
                    store::seconds_in("period", window), selection_.where(),
                    one_bucket || has_many_rows ? "GROUP BY ALL" : ""));
    while (rows.next()) {
      add(rows, rows.integer(0), rows.integer(1));
      use_.estimated_slot_ms += rows.integer(2);
    }
  }

  void read_hours(const std::string& rollup, Window window) {
    store::Result rows = selection_.reader().query(
        fmt::format("SELECT period, hours, NULL{} FROM {} WHERE {} AND {}", keys_sql_, rollup,
                    store::seconds_in("period", window.outer(kDay)), selection_.where()));
    while (rows.next()) {
      UseGroup* group = nullptr;
      store::for_each_hour(rows.text(1), rows.integer(0), [&](Second hour, store::UseSum use) {
        if (!window.contains(hour)) return;
        if (group == nullptr) group = &group_of(rows);
        add(*group, hour, use.slot_ms);
        use_.estimated_slot_ms += use.estimated_slot_ms;
      });
    }
  }

  void read_seconds(Window window) {
    store::Result rows = selection_.reader().query(fmt::format(
        "SELECT period, seconds, estimated{} FROM {} WHERE counted AND NOT is_kept(location, "
        "period) AND {} AND {}",
        keys_sql_, job_use(), store::seconds_in("period", window.outer(kQuarterHour)),
        selection_.where()));
    while (rows.next()) {
      store::for_each_job_second(rows.text(1), rows.integer(0), [&](const JobSecond& used) {
        if (!window.contains(used.second)) return;
        add(rows, used.second, used.slot_ms);
        use_.estimated_slot_ms += rows.integer(2) * used.slot_ms;
      });
    }
  }

  // A kept quarter has no seconds for each group. Its groups take their reservation's seconds in
  // proportion to their use, which is exact for whole reservations.
  void read_kept_seconds(Window window) {
    const Window quarters = window.outer(kQuarterHour);
    if (selection_.over(quarters).kept().empty()) return;
    QuarterShares shares(selection_.reader(), buckets_, window);
    store::Result rows = selection_.reader().query(fmt::format(
        "SELECT period, slot_ms, concat(location, reservation_id){} FROM kept_use WHERE {} AND {}",
        keys_sql_, store::seconds_in("period", quarters), selection_.where()));
    while (rows.next()) {
      for (const auto& [time, slot_ms] :
           shares.split(rows.integer(0), rows.text(2), rows.integer(1))) {
        add(rows, time, slot_ms);
      }
    }
  }

  void add(const store::Result& row, Second time, int64_t slot_ms) {
    if (slot_ms != 0) add(group_of(row), time, slot_ms);
  }

  void add(UseGroup& group, Second time, int64_t slot_ms) {
    const auto bucket = static_cast<uint32_t>(cursor_.index(time));
    group.slot_ms += slot_ms;
    auto& entries = group.slot_ms_by_bucket;
    if (entries.empty() || entries.back().first != bucket) entries.emplace_back(bucket, 0);
    entries.back().second += slot_ms;
  }

  UseGroup& group_of(const store::Result& row) {
    joined_key_.clear();
    for (size_t column = kFirstKey; column < row.names().size(); ++column) {
      joined_key_.append(row.text(column)).push_back('\xff');  // never part of UTF-8
    }
    const auto [place, added] = group_index_.try_emplace(joined_key_, use_.groups.size());
    if (added) {
      UseGroup& group = use_.groups.emplace_back();
      for (size_t column = kFirstKey; column < row.names().size(); ++column) {
        group.key.emplace_back(row.text(column));
      }
    }
    return use_.groups[place->second];
  }

  const Selection& selection_;
  const Buckets& buckets_;
  std::vector<std::string> columns_;
  std::string keys_sql_;
  Use use_;
  ankerl::unordered_dense::map<std::string, size_t> group_index_;
  std::string joined_key_;
  BucketCursor cursor_{buckets_};
};

}  // namespace

int64_t Use::slot_ms() const {
  int64_t total = 0;
  for (const UseGroup& group : groups) total += group.slot_ms;
  return total;
}

void Use::keep_top(size_t count) {
  if (groups.size() <= count) return;
  UseGroup other{std::vector(groups.front().key.size(), std::string(kOther))};
  std::vector<int64_t> by_bucket;
  for (const UseGroup& group : std::span(groups).subspan(count)) {
    other.slot_ms += group.slot_ms;
    for (const auto& [bucket, slot_ms] : group.slot_ms_by_bucket) {
      if (bucket >= by_bucket.size()) by_bucket.resize(bucket + 1);
      by_bucket[bucket] += slot_ms;
    }
  }
  other.slot_ms_by_bucket = without_zeros(by_bucket);
  groups.resize(count);
  groups.push_back(std::move(other));
}

void Use::add_note(std::vector<std::string>& notes) const {
  if (estimated_slot_ms == 0) return;
  notes.push_back(fmt::format(
      "{}% of this use is estimated: its jobs have no JOBS_TIMELINE rows, so their slot time is "
      "spread over their run, and peaks may be too low.",
      readable_number(100.0 * static_cast<double>(estimated_slot_ms) /
                      static_cast<double>(slot_ms()))));
}

Use read_use(const Selection& selection, const std::vector<Dimension>& dimensions,
             const Buckets& buckets) {
  UseReader reader(selection, dimensions, buckets);
  reader.read(buckets.window());
  return std::move(reader).finish();
}

Use read_top_use(const Selection& selection, const std::vector<Dimension>& dimensions,
                 const Buckets& buckets, size_t count) {
  const std::string name = dimensions.size() == 1 ? dimensions.front().name : "";
  const bool ranks_first = (name == "project" || name == "user") && buckets.size() > 1 &&
                           count > 0 && selection.filtered_columns().empty();
  Use ranked =
      read_use(selection, dimensions, ranks_first ? Buckets::whole(buckets.window()) : buckets);
  ranked.keep_top(count);
  if (!ranks_first) return ranked;

  // There can be thousands of projects or users. The series of the rest is the whole less the top.
  Selection top = selection;
  std::vector<std::string>& names = name == "project" ? top.filters.projects : top.filters.users;
  for (const UseGroup& group : ranked.groups | std::views::take(count))
    names.push_back(group.key.front());
  if (ranked.groups.size() <= count || std::ranges::contains(names, "")) {
    Use use = read_use(selection, dimensions, buckets);
    use.keep_top(count);
    return use;
  }
  Use use = read_use(top, dimensions, buckets);
  use.estimated_slot_ms = ranked.estimated_slot_ms;
  UseGroup other = std::move(ranked.groups.back());
  std::vector<int64_t> rest(buckets.size());
  for (const Use all = read_use(selection, {}, buckets);
       const auto& [bucket, slot_ms] : all.groups.front().slot_ms_by_bucket) {
    rest[bucket] = slot_ms;
  }
  for (const UseGroup& group : use.groups) {
    for (const auto& [bucket, slot_ms] : group.slot_ms_by_bucket) rest[bucket] -= slot_ms;
  }
  other.slot_ms_by_bucket = without_zeros(rest);
  use.groups.push_back(std::move(other));
  return use;
}

}  // namespace slotwise::analysis
