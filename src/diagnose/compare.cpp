#include "base/error.h"
#include "diagnose/diagnose.h"
#include "diagnose/plan.h"
#include "diagnose/shortage.h"
#include "diagnose/usual.h"
#include "model/reservation_id.h"

namespace slotwise::diagnose {
namespace {

constexpr double kMarkedRatio = 1.25;
constexpr double kLeastBytes = 1 << 20;

struct Figure {
  std::string_view metric;
  Value value;
  double least_difference = 0;  // worth marking
};

// How its reservation fared while the job ran.
std::vector<Figure> reservation_figures(const analysis::Selection& selection,
                                        const JobRecord& job) {
  std::vector<Figure> figures = {{"other_jobs_slots", {}, 1},
                                 {"reservation_limit_slots", {}, 1},
                                 {"reservation_full_share", {}, 0.1}};
  const JobUse use = read_job_use(selection.reader(), job);
  const Window run = job.run_window();
  if (!is_reserved(use.reservation_id) || run.empty()) return figures;
  double others_slot_ms = 0;
  for (const auto& all : read_demand(selection.reader(), use.reservation_id, run)) {
    const JobSecond* own = use.at(all.second);
    others_slot_ms += all.slot_ms - (own != nullptr ? own->slot_ms : 0);
  }
  figures[0].value = ratio(others_slot_ms / 1000, run.seconds());
  if (const auto limit = own_limit(selection.capacity().find(use.reservation_id), run.from)) {
    figures[1].value = *limit;
    figures[2].value =
        ratio(time_full(selection, use.reservation_id, run).seconds(), run.seconds());
  }
  return figures;
}

std::vector<Figure> figures_of_job(const analysis::Selection& selection, const JobRecord& job,
                                   const Plan& plan) {
  std::vector<Figure> figures = {
      {"queue_seconds", job.queue_seconds(), 1},
      {"run_seconds", or_null(job.run_seconds()), 0.5},
      {"total_slot_ms", or_null(job.slot_ms), 1000},
      {"avg_slots", or_null(job.avg_slots()), 1},
      {"total_bytes_processed", or_null(job.bytes_processed), kLeastBytes},
      {"shuffle_bytes", or_null(plan.total(&Stage::shuffle_bytes)), kLeastBytes},
      {"spilled_bytes", or_null(plan.total(&Stage::spilled_bytes)), kLeastBytes},
  };
  for (Figure& figure : reservation_figures(selection, job)) figures.push_back(std::move(figure));
  return figures;
}

bool differs(const Value& first, const Value& second, double least_difference) {
  const auto a = to_number(first);
  const auto b = to_number(second);
  return a && b && std::abs(*a - *b) >= least_difference &&
         std::max(*a, *b) >= kMarkedRatio * std::min(*a, *b);
}

Value ratio_of(const Value& first, const Value& second) {
  const auto a = to_number(first);
  return a ? ratio(*a, to_number(second).value_or(0)) : Value();
}

// Stages are matched by name. One that only one plan has differs, unless the other is not stored.
Table compare_stages(const Plan& first, const Plan& second) {
  Table table{
      {"name", "first_seconds", "second_seconds", "first_share", "second_share", "differs"}};
  const auto add = [&](const Stage* a, const Stage* b) {
    const Value a_seconds = a != nullptr ? or_null(a->seconds()) : Value();
    const Value b_seconds = b != nullptr ? or_null(b->seconds()) : Value();
    const bool both_stored = !first.stages.empty() && !second.stages.empty();
    table.rows.push_back(
        {(a != nullptr ? a : b)->name, a_seconds, b_seconds,
         a != nullptr ? first.time_share(*a) : Value(),
         b != nullptr ? second.time_share(*b) : Value(),
         a != nullptr && b != nullptr ? differs(a_seconds, b_seconds, 0.5) : both_stored});
  };
  for (const Stage& stage : first.stages) add(&stage, second.find(stage.name));
  for (const Stage& stage : second.stages) {
    if (first.find(stage.name) == nullptr) add(nullptr, &stage);
  }
  return table;
}

JobRecord typical_run(const analysis::Selection& selection, const JobRecord& job,
                      std::vector<std::string>& notes) {
  const Usual usual = read_usual(selection, job);
  if (!usual.known()) {
    throw NotFoundError("no other successful run of the query of {} is stored; name a second job",
                        job.job_id);
  }
  notes = usual.notes;
  notes.push_back(fmt::format("The second job, {}, is a typical run of the same query.",
                              usual.typical().job_id));
  return usual.typical();
}

}  // namespace

Answer compare(store::Reader& reader, const Request& request) {
  Answer answer{{{"metric", "first", "second", "times", "differs"}}};
  const JobRecord first = find_job(reader, request, request.arguments.at(0));
  const analysis::Selection selection = around_job(reader, request, first);
  const JobRecord second = request.arguments.size() > 1
                               ? find_job(reader, request, request.arguments[1])
                               : typical_run(selection, first, answer.notes);
  const Plan first_plan = read_plan(reader, first);
  const Plan second_plan = read_plan(reader, second);
  const std::vector<Figure> of_first = figures_of_job(selection, first, first_plan);
  const std::vector<Figure> of_second = figures_of_job(selection, second, second_plan);
  for (size_t index = 0; index < of_first.size(); ++index) {
    const auto& [metric, a, least_difference] = of_first[index];
    const Value& b = of_second[index].value;
    answer.table.rows.push_back(
        {std::string(metric), a, b, ratio_of(a, b), differs(a, b, least_difference)});
  }
  if (!first.query_hash.empty() && !second.query_hash.empty() &&
      first.query_hash != second.query_hash) {
    answer.notes.emplace_back("The two jobs ran different queries.");
  }
  answer.sections = {{"jobs", job_table({first, second})},
                     {"stages", compare_stages(first_plan, second_plan)}};
  return answer;
}

}  // namespace slotwise::diagnose
