#include "planner/routed_loads.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "model/reservation_id.h"
#include "store/coverage.h"
#include "store/sql.h"

namespace slotwise::planner {
namespace {

void add_jobs(const Workload& workload, const sim::Load& load, const std::string& id,
              Streams& streams) {
  std::map<std::pair<uint32_t, bool>, std::vector<Work>*> known;
  for (const sim::Job& job : load.jobs()) {
    if (job.project == sim::Job::kAnonymous) continue;
    const bool is_pipeline = workload.is_pipeline(job);
    std::vector<Work>*& works = known[{job.project, is_pipeline}];
    if (works == nullptr) works = &streams[{workload.projects[job.project], is_pipeline}][id];
    works->push_back({{job.start, job.end()}, job.slot_ms, &job});
  }
}

void add_kept_hours(const analysis::Selection& selection, const std::string& location,
                    Streams& streams) {
  const Window kept = selection.kept().hull();
  if (kept.empty()) return;
  store::Result rows = selection.reader().query(store::sql_file(
      "planner/unexplained_use", {{"window", store::seconds_in("period", kept.outer(kHour))},
                                  {"location", store::quoted(location)},
                                  {"free_pool", store::quoted(kFreePipelinePool)}}));
  enum : uint8_t { kStart, kReservation, kProject, kPipeline, kSlotMs };
  while (rows.next()) {
    const Stream stream{std::string(rows.text(kProject)), rows.integer(kPipeline) != 0};
    streams[stream][std::string(rows.text(kReservation))].push_back(
        {{rows.integer(kStart), rows.integer(kStart) + kHour}, rows.integer(kSlotMs)});
  }
  for (auto& [stream, places] : streams) {
    for (auto& [id, works] : places) {
      std::ranges::stable_sort(works, {}, [](const Work& work) { return work.time.from; });
    }
  }
}

Streams streams_in(const analysis::Selection& selection, const Workload& workload,
                   const std::string& location) {
  Streams streams;
  for (const auto& [id, load] : workload.reserved) {
    const std::optional<ReservationId> parts = ReservationId::parse(id);
    if (parts && parts->location == location) add_jobs(workload, load, id, streams);
  }
  for (const Loads* loads : {&workload.on_demand, &workload.free_pool}) {
    const auto found = loads->find(location);
    if (found != loads->end()) add_jobs(workload, found->second, "", streams);
  }
  add_kept_hours(selection, location, streams);
  return streams;
}

using SlotMsByTarget = std::map<std::string, int64_t>;

// Demand with no jobs is split as its hour's slot time is.
template <typename Copy>
void split_anonymous(const sim::Load& load, const std::string& id,
                     const std::map<Second, SlotMsByTarget>& hours, Copy copy) {
  for (const sim::Job& job : load.jobs()) {
    if (job.project != sim::Job::kAnonymous) continue;
    const auto hour = hours.find(floor_to(job.start, kHour));
    if (hour == hours.end()) {
      copy(id, job, 1);
      continue;
    }
    double all_ms = 0;
    for (const auto& [target, slot_ms] : hour->second) all_ms += static_cast<double>(slot_ms);
    for (const auto& [target, slot_ms] : hour->second) {
      copy(target, job, static_cast<double>(slot_ms) / all_ms);
    }
  }
}

}  // namespace

RoutedLoads::RoutedLoads(const analysis::Selection& selection, const Workload& workload,
                         Second today)
    : workload_(&workload) {
  for (const std::string& location : store::coverage(selection.reader()).job_locations()) {
    const WindowSet covered = selection.covered(location);
    Streams streams = streams_in(selection, workload, location);
    route(streams, location, selection.capacity(), covered, today);
    rebuild(location, streams, covered.hull());
  }
  for (Loads* loads : {&reserved_, &on_demand_}) {
    for (auto& [key, load] : *loads) load.finish();
  }
}

void RoutedLoads::rebuild(const std::string& location, const Streams& streams, Window window) {
  const auto each_work = [&](auto visit) {
    for (const auto& [stream, places] : streams) {
      for (const auto& [id, works] : places) {
        for (const Work& work : works) visit(stream, id, work);
      }
    }
  };
  std::map<std::string, sim::Load*> changed;
  each_work([&](const Stream& stream, const std::string& id, const Work& work) {
    if (work.moves_to == nullptr) return;
    moved_ms_[{id, *work.moves_to, stream.project}] += work.slot_ms;
    for (const std::string* end : {&id, work.moves_to}) {
      Loads& loads = end->empty() ? on_demand_ : reserved_;
      changed[*end] = &loads.try_emplace(end->empty() ? location : *end, window).first->second;
    }
  });
  if (changed.empty()) return;

  const auto source = [&](const std::string& id, bool is_pipeline) -> const sim::Load& {
    if (!id.empty()) return workload_->load(id);
    const Loads& loads = is_pipeline ? workload_->free_pool : workload_->on_demand;
    return loads.contains(location) ? loads.at(location) : workload_->load("");
  };
  std::map<std::string, std::map<Second, SlotMsByTarget>> kept;  // by where it ran
  each_work([&](const Stream& stream, const std::string& id, const Work& work) {
    const std::string& target = work.moves_to != nullptr ? *work.moves_to : id;
    if (!changed.contains(target)) return;
    if (work.job == nullptr) {
      kept[id][work.time.from][target] += work.slot_ms;
    } else if (!target.empty() || !stream.is_pipeline) {
      changed[target]->copy_job(source(id, stream.is_pipeline), *work.job);
    }
  });
  for (const auto& [id, load] : changed) {
    const sim::Load& from = source(id, false);
    split_anonymous(from, id, kept[id], [&](auto& target, const sim::Job& job, double share) {
      changed.at(target)->copy_job(from, job, share);
    });
  }
}

const sim::Load& RoutedLoads::load(std::string_view reservation_id) const {
  const auto found = reserved_.find(reservation_id);
  return found != reserved_.end() ? found->second : workload_->load(reservation_id);
}

const sim::Load* RoutedLoads::on_demand(std::string_view location) const {
  for (const Loads* loads : {&on_demand_, &workload_->on_demand}) {
    if (const auto found = loads->find(location); found != loads->end()) return &found->second;
  }
  return nullptr;
}

std::set<std::string> RoutedLoads::origins(std::string_view reservation_id) const {
  std::set<std::string> ids;
  for (const auto& [move, slot_ms] : moved_ms_) {
    if (move.to == reservation_id) ids.insert(move.from);
  }
  return ids;
}

std::vector<std::string> RoutedLoads::busy_reservations() const {
  std::set<std::string> ids;
  for (const Loads* loads : {&reserved_, &workload_->reserved}) {
    for (const auto& [id, recorded] : *loads) {
      if (load(id).demand().total_ms() > 0) ids.insert(id);
    }
  }
  return {ids.begin(), ids.end()};
}

void RoutedLoads::add_note(std::vector<std::string>& notes) const {
  if (moved_ms_.empty()) return;
  std::vector<std::pair<Move, int64_t>> moves(moved_ms_.begin(), moved_ms_.end());
  std::ranges::stable_sort(moves, std::greater(), [](const auto& one) { return one.second; });
  const auto name = [](const std::string& id) {
    return id.empty() ? "no reservation" : reservation_name(id);
  };
  std::vector<std::string> texts;
  texts.reserve(moves.size());
  for (const auto& [move, slot_ms] : moves) {
    texts.push_back(fmt::format("{} from {} to {}", move.project, name(move.from), name(move.to)));
  }
  notes.push_back(fmt::format("Both costs replay earlier jobs where they would run today: {}.",
                              name_some(texts)));
}

}  // namespace slotwise::planner
