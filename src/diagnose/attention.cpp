#include "diagnose/attention.h"

#include <array>
#include <future>

namespace slotwise::diagnose {

Answer attention(const analysis::Selection& selection, const std::vector<Finder>& finders) {
  std::vector<std::pair<size_t, Finding>> ranked;  // with its place among its finder's
  selection.capacity();                            // or several finders would each read it
  std::vector<std::future<std::vector<Finding>>> searches;
  searches.reserve(finders.size());
  for (const Finder find : finders)
    searches.push_back(std::async(std::launch::async, find, selection));
  for (auto& search : searches) {
    std::vector<Finding> findings = search.get();
    for (size_t place = 0; place < std::min(kMostOfAKind, findings.size()); ++place) {
      ranked.emplace_back(place, std::move(findings[place]));
    }
  }
  std::ranges::stable_sort(
      ranked, {}, [](const auto& entry) { return std::pair(entry.second.severity, entry.first); });
  Answer answer =
      selection.answer({"severity", "kind", "title", "evidence", "page", "from_time", "to_time",
                        "reservation_id", "project_id", "job_id", "query_hash"});
  selection.note_missing_jobs(answer.notes);
  constexpr std::array kSeverities{"high", "medium", "low"};
  for (const auto& [place, found] : ranked) {
    const auto time = [&](Second second) {
      return found.window.empty() ? Value() : Value(Time::at(second));
    };
    answer.table.rows.push_back(
        {kSeverities.at(static_cast<size_t>(found.severity)), std::string(found.kind), found.title,
         found.evidence, std::string(found.page), time(found.window.from), time(found.window.to),
         text_or_null(found.reservation_id), text_or_null(found.project_id),
         text_or_null(found.job_id), text_or_null(found.query_hash)});
  }
  return answer;
}

}  // namespace slotwise::diagnose
