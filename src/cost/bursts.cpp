#include "cost/bursts.h"

#include <ankerl/unordered_dense.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "store/job_seconds.h"
#include "store/sql.h"

namespace slotwise::cost {
namespace {

// Use may trail the autoscaler by this much and still be what it rose for.
constexpr Second kLagSeconds = 1;

// A rise of the autoscaled level, with the hold until the next one.
struct Rise {
  Second time = 0;
  Amount hold;
  double jobs_rise_ms = 0;
};

using Rises = std::map<std::string, std::vector<Rise>, std::less<>>;

Rises find_rises(const Waste& waste) {
  Rises all;
  for (const Stretch& stretch : waste.held.stretches) {
    for (const Holding& holding : stretch.holdings) {
      const std::string id = holding.id();
      if (holding.autoscale_slot_seconds == 0 || !stretch.jobs_read) continue;
      if (waste.partly_read.contains(id)) continue;
      const std::vector<AutoscaleSpan>& spans = waste.held.autoscale.spans.at(id);
      const std::vector<double>& needed = waste.measured.needed_autoscale.at(id);
      std::vector<Rise>& rises = all[id];
      for (size_t index = first_span_after(spans, stretch.window.from);
           index < spans.size() && spans[index].window.from < stretch.window.to; ++index) {
        const AutoscaleSpan& span = spans[index];
        if (span.window.from < stretch.window.from) continue;
        if (rises.empty() || spans[index - 1].window.to < span.window.from ||
            spans[index - 1].slots < span.slots) {
          rises.push_back({span.window.from});
        }
        rises.back().hold += Amount::of(left_of(span.slots * span.window.seconds(), needed[index]),
                                        stretch.payg_rate);
      }
    }
  }
  return all;
}

struct Culprit {
  Row key;
  Amount hold;
  int64_t bursts = 0;
};

// One job's step up at one Rise.
struct Step {
  Rise* rise = nullptr;
  Culprit* culprit = nullptr;  // null if the filters leave the job out
  int64_t job_key = 0;
  int64_t rise_ms = 0;
  Second period = 0;  // set if the step is its row's first second, which follows another row
};

class StepFinder {
 public:
  explicit StepFinder(Rises& rises) : rises_(rises) {}

  // A row of sql/cost/burst_jobs.sql.
  void add(const store::Result& row) {
    std::vector<Rise>& rises = rises_.find(row.text(3))->second;
    const Second period = row.integer(0);
    auto rise = std::ranges::lower_bound(rises, period - kLagSeconds, {}, &Rise::time);
    Culprit* culprit = nullptr;
    Second last_second = 0;
    int64_t last_slot_ms = 0;
    store::for_each_job_second(row.text(2), period, [&](const JobSecond& now) {
      const int64_t rise_ms = now.slot_ms - (last_second + 1 == now.second ? last_slot_ms : 0);
      last_second = now.second;
      last_slot_ms = now.slot_ms;
      if (rise_ms <= 0) return;
      while (rises.end() - rise > 1 && std::next(rise)->time <= now.second) ++rise;
      if (rise == rises.end() || now.second < rise->time) return;
      if (now.second > rise->time + kLagSeconds) return;
      if (culprit == nullptr && row.integer(7) != 0) culprit = &culprit_of(row);
      steps_.push_back(
          {&*rise, culprit, row.integer(1), rise_ms, now.second == period ? period : 0});
    });
    if (last_second + 1 == period + kQuarterHour) {
      carried_ms_[{row.integer(1), period + kQuarterHour}] = last_slot_ms;
    }
  }

  std::vector<Culprit> share_holds() {
    for (Step& step : steps_) {
      if (step.period != 0) {
        step.rise_ms =
            std::max<int64_t>(0, step.rise_ms - carried_ms_[{step.job_key, step.period}]);
      }
      step.rise->jobs_rise_ms += step.rise_ms;
    }
    ankerl::unordered_dense::set<std::pair<Culprit*, Rise*>> blamed;
    for (const Step& step : steps_) {
      const Amount hold = step.rise->hold * share_of(step.rise_ms, step.rise->jobs_rise_ms);
      if (step.culprit == nullptr || hold.is_zero()) continue;
      step.culprit->hold += hold;
      step.culprit->bursts += blamed.emplace(step.culprit, step.rise).second ? 1 : 0;
    }
    std::vector<Culprit> culprits;
    for (auto& [name, culprit] : culprits_) {
      if (culprit.bursts > 0) culprits.push_back(std::move(culprit));
    }
    return culprits;
  }

 private:
  // Jobs without a query hash are told apart by their user.
  Culprit& culprit_of(const store::Result& row) {
    name_.assign(row.text(3)).append(1, '\n').append(row.text(5)).append(1, '\n');
    name_.append(row.text(row.is_null(4) ? 6 : 4));
    Culprit& culprit = culprits_[name_];
    if (culprit.key.empty()) {
      culprit.key = {row.value(4), row.value(3), row.value(5), row.value(6)};
    } else if (const auto* user = std::get_if<std::string>(&culprit.key[3]);
               user != nullptr && *user != row.text(6)) {
      culprit.key[3] = Value();
    }
    return culprit;
  }

  Rises& rises_;
  std::vector<Step> steps_;
  std::map<std::pair<int64_t, Second>, int64_t> carried_ms_;  // by job and the period it enters
  std::unordered_map<std::string, Culprit> culprits_;
  std::string name_;
};

}  // namespace

Table read_bursts(const analysis::Selection& selection, const Waste& waste, size_t count) {
  Table table{{"query_hash", "reservation_id", "project_id", "user_email", "bursts",
               "hold_slot_seconds", "cost"}};
  Rises rises = find_rises(waste);
  // The few jobs that a kept hour still has would take the blame for all the others.
  const WindowSet kept = selection.kept();
  std::vector<std::string> ids;
  for (auto& [id, own] : rises) {
    std::erase_if(own, [&](const Rise& rise) { return kept.contains(rise.time); });
    ids.push_back(id);
  }
  StepFinder finder(rises);
  store::Result rows = selection.reader().stream(store::sql_file(
      "cost/burst_jobs",
      {{"selected", selection.where()},
       {"window", store::seconds_in("period", selection.window.outer(kQuarterHour))},
       {"reservations", store::is_in("reservation_id", ids)}}));
  rows.read_ahead();
  while (rows.next()) finder.add(rows);

  std::vector<Culprit> culprits = finder.share_holds();
  std::ranges::sort(culprits, std::greater(), [](const Culprit& culprit) {
    return std::tie(culprit.hold.cost.known, culprit.hold.slot_seconds, culprit.key);
  });
  culprits.resize(std::min(count, culprits.size()));
  for (Culprit& culprit : culprits) {
    Row& row = table.rows.emplace_back(std::move(culprit.key));
    row.insert(row.end(), {culprit.bursts, without_noise(culprit.hold.slot_seconds),
                           culprit.hold.cost.value()});
  }
  return table;
}

}  // namespace slotwise::cost
