#include "model/job.h"

#include <simdjson.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace slotwise {
namespace {

constexpr std::array<std::string_view, 4> kStateNames{"", "PENDING", "RUNNING", "DONE"};

}  // namespace

JobState parse_job_state(std::string_view text) {
  const auto* found = std::ranges::find(kStateNames, text);
  return found == kStateNames.end() ? JobState::unknown : JobState(found - kStateNames.begin());
}

std::string_view job_state_name(JobState state) {
  return kStateNames.at(static_cast<size_t>(state));
}

std::string labels_json(Labels labels) {
  if (labels.empty()) return {};
  std::ranges::sort(labels);
  std::string json;
  for (const auto& [key, value] : labels) {
    json += json.empty() ? '{' : ',';
    append_json_string(json, key);
    json += ':';
    append_json_string(json, value);
  }
  return json + '}';
}

Labels parse_labels(std::string_view json) {
  Labels labels;
  if (json.empty()) return labels;
  thread_local simdjson::dom::parser parser;
  for (const auto [key, value] : simdjson::dom::object(parser.parse(json.data(), json.size()))) {
    labels.emplace_back(key, std::string_view(value));
  }
  return labels;
}

std::string readable_labels(std::string_view json) {
  std::vector<std::string> pairs;
  for (const auto& [key, value] : parse_labels(json)) pairs.push_back(key + '=' + value);
  return join(pairs, ", ");
}

}  // namespace slotwise
