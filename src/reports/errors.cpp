#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/missing_columns.h"
#include "base/error.h"
#include "reports/covered_use.h"
#include "reports/reports.h"

namespace slotwise::reports {
namespace {

using namespace analysis;

struct Counts {
  int64_t errors = 0;
  int64_t finished_jobs = 0;
};
using CountsByKey = std::map<Key, Counts>;

std::vector<CountsByKey> read_counts(const Selection& selection,
                                     const std::vector<Dimension>& dimensions,
                                     const Buckets& buckets) {
  const Second grain = buckets.size() == 1                ? kForever
                       : buckets.aligned_to(kDay)         ? kDay
                       : buckets.aligned_to(kHour)        ? kHour
                       : buckets.aligned_to(kQuarterHour) ? kQuarterHour
                                                          : 1;
  std::string keys;
  for (const Dimension& dimension : dimensions) keys += ", " + dimension.sql;
  store::Result rows = selection.reader().query(
      fmt::format("SELECT epoch_us(creation_time) // {}, sum(errors), sum(finished_jobs){} FROM {} "
                  "WHERE finished_jobs > 0 GROUP BY ALL",
                  to_micros(grain), keys, selection.job_counts()));
  std::vector<CountsByKey> counts(buckets.size());
  while (rows.next()) {
    Key key;
    for (size_t index = 0; index < dimensions.size(); ++index)
      key.emplace_back(rows.text(3 + index));
    Counts& sum = counts[buckets.index(rows.integer(0) * grain)][key];
    sum = {sum.errors + rows.integer(1), sum.finished_jobs + rows.integer(2)};
  }
  return counts;
}

// Groups from the most errors to the fewest, over the whole window.
std::map<Key, size_t> rank_groups(const std::vector<CountsByKey>& counts) {
  std::map<Key, int64_t> errors;
  for (const CountsByKey& of_bucket : counts) {
    for (const auto& [key, sum] : of_bucket) errors[key] += sum.errors;
  }
  std::vector<std::pair<Key, int64_t>> ordered(errors.begin(), errors.end());
  std::ranges::stable_sort(ordered, std::greater(), &std::pair<Key, int64_t>::second);
  std::map<Key, size_t> ranks;
  for (const auto& [key, total] : ordered) ranks.emplace(key, ranks.size());
  return ranks;
}

// A reason's rate is among all the finished jobs that share the group's other keys.
class Peers {
 public:
  explicit Peers(const std::vector<Dimension>& dimensions)
      : reason_(std::ranges::find(dimensions, "reason", &Dimension::name) - dimensions.begin()) {}

  Key of(Key key) const {
    if (reason_ < key.size()) key[reason_].clear();
    return key;
  }
  bool is_success(const Key& key) const { return reason_ < key.size() && key[reason_].empty(); }

 private:
  size_t reason_;
};

// One bucket's groups in order of rank, with those past `top` as one.
std::vector<std::pair<Key, Counts>> ranked_groups(const CountsByKey& counts, const Peers& peers,
                                                  const std::map<Key, size_t>& ranks, size_t top) {
  std::map<Key, int64_t> finished_peers;
  for (const auto& [key, sum] : counts) finished_peers[peers.of(key)] += sum.finished_jobs;

  std::map<size_t, std::pair<Key, Counts>> by_rank;
  std::map<Key, int64_t> peers_of_other;
  for (const auto& [key, sum] : counts) {
    if (peers.is_success(key)) continue;
    const int64_t finished_jobs = finished_peers[peers.of(key)];
    if (ranks.at(key) < top) {
      by_rank[ranks.at(key)] = {key, {sum.errors, finished_jobs}};
      continue;
    }
    auto& [other_key, other] = by_rank[top];
    other_key.assign(key.size(), std::string(kOther));
    other.errors += sum.errors;
    if (peers_of_other.emplace(peers.of(key), finished_jobs).second)
      other.finished_jobs += finished_jobs;
  }
  std::vector<std::pair<Key, Counts>> groups;
  groups.reserve(by_rank.size());
  for (auto& [rank, group] : by_rank) groups.push_back(std::move(group));
  return groups;
}

}  // namespace

Answer errors(store::Reader& reader, const Request& request) {
  const Selection selection(reader, request);
  const std::vector<Dimension> dimensions = selection.by(Rows::jobs);
  const auto step = request.options.duration("step");
  const Buckets buckets = step ? Buckets::every(*step, selection.window, selection.zone)
                               : Buckets::whole(selection.window);
  if (!buckets.aligned_to(kQuarterHour) && !selection.kept().empty()) {
    throw UsageError(
        "for part of this window the store keeps counts by quarter of an hour, so --step must be a "
        "multiple of 15m");
  }
  const std::vector<CountsByKey> counts = read_counts(selection, dimensions, buckets);
  const std::map<Key, size_t> ranks = rank_groups(counts);
  const auto top = static_cast<size_t>(request.options.count("top").value_or(INT64_MAX));
  const WindowSet covered = covered_with(selection, store::kErrorColumn);

  Answer answer = selection.answer(with_key_columns(step ? Key{"time"} : Key{}, dimensions,
                                                    {"errors", "error_rate", "finished_jobs"}));
  for (size_t bucket = 0; bucket < buckets.size(); ++bucket) {
    const Row time = step ? Row{Time::at(buckets.start(bucket))} : Row{};
    if (dimensions.empty() && counts[bucket].empty()) {
      const Value none = covered.seconds_in(buckets[bucket]) > 0 ? Value(int64_t{0}) : Value();
      Row& row = answer.table.rows.emplace_back(time);
      row.insert(row.end(), {none, Value(), none});
    }
    for (const auto& [key, sum] :
         ranked_groups(counts[bucket], Peers(dimensions), ranks, dimensions.empty() ? 1 : top)) {
      Row& row = answer.table.rows.emplace_back(time);
      append_key(row, key);
      row.insert(row.end(),
                 {sum.errors,
                  ratio(static_cast<double>(sum.errors), static_cast<double>(sum.finished_jobs)),
                  sum.finished_jobs});
    }
  }
  note_unknown_errors(selection, answer.notes);
  return answer;
}

}  // namespace slotwise::reports
