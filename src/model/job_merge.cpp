#include "model/job_merge.h"

#include <tuple>

#include "model/views.h"

namespace slotwise {
namespace {

auto advancement(const Job& job) {
  const JobState state = parse_job_state(job.state);
  return std::tuple(state, job.listed, state == JobState::done ? 0 : job.total_slot_ms.value_or(0));
}

// `bq` drops the fraction of a second, so of two times in one second the later is the exact one.
bool is_more_exact(Micros time, Micros than) {
  return to_second(time) == to_second(than) && time > than;
}

}  // namespace

Job merge_sightings(const Job& older, const Job& newer) {
  const bool older_wins = advancement(older) > advancement(newer);
  Job merged = older_wins ? older : newer;
  const Job& other = older_wins ? newer : older;
  // The totals of a job that was still running are not those of the finished job.
  const bool other_is_behind = !other.state.empty() && other.state != merged.state;

  static const std::span<const Field> fields = view(ViewId::jobs).fields;
  for (const Field& field : fields) {
    if (field.has(kFinal) && other_is_behind) continue;
    if (field.job_text != nullptr) {
      if ((merged.*field.job_text).empty()) merged.*field.job_text = other.*field.job_text;
      continue;
    }
    std::optional<int64_t>& kept = merged.*field.job_number;
    const std::optional<int64_t>& offered = other.*field.job_number;
    if (!kept || (offered && field.type == FieldType::time && is_more_exact(*offered, *kept))) {
      kept = offered;
    }
  }
  // A timeline without job_creation_time gives only the first second that it holds.
  if (other.creation_time && to_second(*other.creation_time) < to_second(*merged.creation_time)) {
    merged.creation_time = other.creation_time;
  }
  merged.listed |= other.listed && !other_is_behind;
  return merged;
}

}  // namespace slotwise
