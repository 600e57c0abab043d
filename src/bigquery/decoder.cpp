#include "bigquery/decoder.h"

#include <algorithm>

#include "base/error.h"
#include "base/hmac.h"
#include "base/text.h"
#include "bigquery/summary_queries.h"
#include "ingest/json_fields.h"
#include "model/capacity_seconds.h"

namespace slotwise::bigquery {
namespace {

constexpr size_t kShortestHashKey = 16;
constexpr size_t kMostRemembered = 100'000;

// Takes the text before the first separator off the front.
std::string_view take(std::string_view& text, char separator) {
  const std::string_view first = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), first.size() + 1));
  return first;
}

std::optional<int64_t> number(std::string_view cell) {
  if (cell.empty() || cell == "NULL") return std::nullopt;
  if (const auto value = parse_number<int64_t>(cell)) return value;
  throw Error("BigQuery sent '{}' where a whole number belongs", cell.substr(0, 40));
}

std::optional<int64_t> number(const Field& field, std::string_view cell) {
  return field.type == FieldType::boolean && !cell.empty() ? cell == "true" : number(cell);
}

JobState state_of(std::string_view initial) {
  if (initial == "R") return JobState::running;
  if (initial == "P") return JobState::pending;
  return initial == "D" ? JobState::done : JobState::unknown;
}

void unpack_seconds(Second base, std::string_view packed, std::vector<JobSecond>& seconds) {
  seconds.clear();
  while (!packed.empty()) {
    JobSecond& second = seconds.emplace_back();
    second.second = base + number(take(packed, ',')).value_or(0);
    second.state = state_of(take(packed, ','));
    second.slot_ms = number(take(packed, ',')).value_or(0);
    second.runnable_units = number(take(packed, ' '));
  }
}

std::vector<store::DemandSecond> unpack_demand(Second hour, std::string_view packed) {
  std::vector<store::DemandSecond> seconds;
  const auto next = [&](char separator) { return number(take(packed, separator)).value_or(0); };
  while (!packed.empty()) {
    seconds.push_back({hour + next(','), next(','), static_cast<int32_t>(next(',')),
                       static_cast<int32_t>(next(' '))});
  }
  return seconds;
}

std::string capacity_seconds(std::string_view packed) {
  std::vector<CapacitySecond> seconds;
  while (!packed.empty()) {
    std::string_view group = take(packed, ' ');
    const auto next = [&] { return number(take(group, ',')); };
    const int64_t bits = next().value_or(0);
    for (CapacitySecond second{0, next(), next(), next(), next(), next(), next()};
         second.second_of_minute < kMinute; ++second.second_of_minute) {
      if ((bits >> second.second_of_minute & 1) != 0) seconds.push_back(second);
    }
  }
  return pack_capacity_seconds(std::move(seconds));
}

std::string hashed_user(const std::string& key, std::string_view address) {
  return "user-" + hmac_hex(key, to_lower(address)).substr(0, 16);
}

template <typename Memo, typename Make>
std::string_view remembered(Memo& memo, std::string_view cell, Make make) {
  const auto known = memo.find(cell);
  return (known != memo.end() ? known : memo.emplace(cell, make()).first)->second;
}

}  // namespace

void add_to(store::Writer& writer, const PackedJob& packed) {
  const Job& job = packed.job;
  writer.add_seconds({job.location, job.project_id, job.job_id}, packed.ran_in, packed.seconds);
  writer.add_job(job);
}

Decoder::Decoder(const Settings& settings) : job_fields_(copied_job_fields(settings)) {
  if (settings.user_hash_key_file.empty()) return;
  hash_key_ = trim(read_file(settings.user_hash_key_file));
  if (hash_key_.size() < kShortestHashKey) {
    throw Error("{} must hold a secret of at least {} characters", settings.user_hash_key_file,
                kShortestHashKey);
  }
}

std::string_view Decoder::text(const Field& field, std::string_view cell) {
  if (field.type == FieldType::reservation_id || field.type == FieldType::labels) {
    return remembered(field.type == FieldType::labels ? labels_ : reservations_, cell,
                      [&] { return to_text(ingest::field_value(field, cell)); });
  }
  // "google", which makes system changes, is nobody's address.
  if (hash_key_.empty() || cell.empty() || cell == "google") return cell;
  if (field.path == "user_email") {
    return remembered(users_, cell, [&] { return hashed_user(hash_key_, cell); });
  }
  // The DDL of an assignment to one principal names them.
  return field.path == "ddl" && cell.contains('@') ? "" : cell;
}

const PackedJob& Decoder::job(Cells cells, std::string_view location) {
  if (labels_.size() > kMostRemembered) labels_.clear();
  Job& job = packed_.job;
  job.location = location;
  auto cell = cells.begin();
  for (const Field* field : job_fields_) {
    if (field->job_text != nullptr) {
      job.*field->job_text = text(*field, *cell++);
    } else {
      job.*field->job_number = number(*field, *cell++);
    }
  }
  packed_.ran_in = text({"reservation_id", FieldType::reservation_id}, cell[0]);
  unpack_seconds(number(cell[1]).value_or(0), cell[2], packed_.seconds);
  return packed_;
}

void Decoder::add_notable_job(Cells cells, std::string_view location, store::Writer& writer) {
  const std::vector<std::string> texts = member_texts(cells[2]);
  if (texts.size() != job_fields_.size() + 3) throw Error("BigQuery sent a job of another shape");
  add_to(writer, job(std::vector<std::string_view>(texts.begin(), texts.end()), location));
}

Row Decoder::capacity_row(const View& view, Cells cells) {
  Row row(cells.size());
  for (size_t index = 0; index < cells.size(); ++index) {
    const Field& field = view.fields[index];
    const std::string_view cell = cells[index];
    if (cell.empty()) continue;
    switch (field.type) {
      case FieldType::integer:
        row[index] = or_null(number(cell));
        break;
      case FieldType::boolean:
        row[index] = cell == "true";
        break;
      case FieldType::time:
        row[index] = Time{number(cell).value_or(0)};
        break;
      case FieldType::capacity_seconds:
        row[index] = capacity_seconds(cell);
        break;
      default:
        row[index] = text_or_null(text(field, cell));
    }
  }
  return row;
}

std::string_view Decoder::summary_key(Cells cells, std::string_view name) {
  const auto& keys = summary_keys();
  const std::string_view cell = cells[3 + (std::ranges::find(keys, name) - keys.begin())];
  const View& jobs = view(ViewId::jobs);
  const auto field = jobs.find(name);
  return field ? text(jobs.fields[*field], cell) : cell;
}

void Decoder::add_summary(Cells cells, store::SummaryWriter& summary) {
  if (labels_.size() > kMostRemembered) labels_.clear();
  const Second start = number(cells[1]).value_or(0);
  std::string_view numbers = cells[2];
  if (cells[0] == kDemandPart) {
    summary.add_demand({start, summary_key(cells, "location"), summary_key(cells, "reservation_id"),
                        summary_key(cells, "edition"), unpack_demand(start, numbers)});
    return;
  }
  if (cells[0] == kWaitsPart) {
    while (!numbers.empty()) {
      const Window wait{start + number(take(numbers, ',')).value_or(0),
                        start + number(take(numbers, ' ')).value_or(0)};
      summary.add_wait(start, summary_key(cells, "location"), summary_key(cells, "reservation_id"),
                       wait);
    }
    return;
  }
  const auto sum = std::ranges::find(all_sums(), cells[0], &Sum::kept_table);
  if (sum == all_sums().end()) throw Error("BigQuery sent a row that belongs to no sum");
  std::vector<std::string_view> keys;
  keys.reserve(sum->keys.size());
  for (const std::string_view name : sum->keys) keys.push_back(summary_key(cells, name));
  std::vector<std::optional<int64_t>> measures(sum->measures.size());
  for (auto& measure : measures) measure = number(take(numbers, ','));
  summary.add_sum(sum->id, start, keys, measures);
}

std::string option_value(std::string_view text) {
  std::string names(text == "NULL" ? "" : text);
  std::erase_if(names, [](char letter) { return std::string_view("[]\"' \n").contains(letter); });
  return to_lower(names);
}

}  // namespace slotwise::bigquery
