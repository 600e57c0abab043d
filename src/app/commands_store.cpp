#include "app/catalogue.h"
#include "base/error.h"
#include "base/zone.h"
#include "store/prune.h"

namespace slotwise::app {
namespace {

Second prune_cutoff(const Request& request) {
  const auto before = request.options.text("before");
  const auto keep = request.options.duration("keep");
  if (before.has_value() == keep.has_value()) {
    throw UsageError("prune needs either --before DAY or --keep LENGTH, such as --keep 90d");
  }
  const Second now = to_second(request.now);
  const Second cutoff = keep ? now - *keep : to_second(Zone().parse_option("before", *before));
  // Jobs that are still running, and rows that come late, would be left out of the totals for good.
  if (cutoff > now - kJobLookback) throw UsageError("prune keeps at least the last 3 days");
  return cutoff;
}

Answer prune(store::Store& store, const Request& request) {
  const Second cutoff = floor_to(prune_cutoff(request), kHour);
  store::Writer writer(store, request.now, request.progress);
  const store::Pruned pruned = store::prune_jobs(writer, cutoff, request.progress);
  const bool is_trial = request.options.flag("dry-run");
  if (!is_trial) writer.commit();
  return {
      {{"before", "jobs_dropped", "hours_sealed"}, {{Time::at(cutoff), pruned.jobs, pruned.hours}}},
      {is_trial ? "This was a dry run: nothing was dropped."
                : "The totals of those hours are kept, and no later import changes them."}};
}

}  // namespace

std::vector<Command> store_commands() {
  return {{"prune",
           Route::cli_only,
           "Drop the detail of old jobs, and keep their totals",
           "prune --keep 90d",
           prune,
           {{"before", "TIME", "Drop the jobs that ended before this day or time, in UTC"},
            {"keep", "LENGTH", "Drop the jobs older than this"},
            {"dry-run", "", "Count them, and change nothing", OptionKind::flag}}}};
}

}  // namespace slotwise::app
