#include "analysis/use.h"
#include "diagnose/diagnose.h"
#include "diagnose/slot_use.h"

namespace slotwise::diagnose {

Answer top_jobs(store::Reader& reader, const Request& request) {
  constexpr int64_t kDefaultJobs = 100;
  const analysis::Selection selection(reader, request);
  const Holders holders = read_holders(selection, WindowSet(selection.window), selection.where(),
                                       request.options.count("top").value_or(kDefaultJobs));
  Answer answer = selection.answer({});
  const bool has_every_job = selection.kept().empty();
  answer.table = holder_table(
      holders, selection.covered().seconds(),
      has_every_job
          ? holders.slot_ms
          : read_use(selection, {}, analysis::Buckets::whole(selection.window)).slot_ms());
  answer.sections.push_back({"jobs", has_every_job ? Value(holders.jobs) : Value()});
  if (holders.estimated) answer.notes.emplace_back(kEstimatedUseNote);
  selection.note_missing_jobs(answer.notes);
  return answer;
}

}  // namespace slotwise::diagnose
