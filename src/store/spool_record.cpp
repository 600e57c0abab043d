#include "store/spool_record.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "model/job_merge.h"

namespace slotwise::store {
namespace {

struct Members {
  std::vector<std::string_view Job::*> texts;
  std::vector<std::optional<int64_t> Job::*> numbers;
};

const Members& described_members() {
  static const Members members = [] {
    Members all;
    for (const Field& field : view(ViewId::jobs).fields) {
      if (field.job_text == &Job::job_id || field.job_text == &Job::project_id) continue;
      if (field.job_text != nullptr) all.texts.push_back(field.job_text);
      if (field.job_number != nullptr) all.numbers.push_back(field.job_number);
    }
    return all;
  }();
  return members;
}

[[gnu::flatten]] void unpack_fields(std::string_view bytes, Job& job) {
  const Members& members = described_members();
  VarintReader packed(bytes);
  for (uint64_t given = packed.word(); given != 0; given &= given - 1) {
    job.*members.texts[std::countr_zero(given)] = packed.text();
  }
  for (uint64_t given = packed.word(); given != 0; given &= given - 1) {
    job.*members.numbers[std::countr_zero(given)] = static_cast<int64_t>(packed.word());
  }
}

}  // namespace

// For the texts and then the numbers: a bit for each that has a value, and those values.
[[gnu::flatten]] void pack_fields(VarintWriter& packed, const Job& job) {
  const Members& members = described_members();
  uint64_t texts = 0;
  uint64_t numbers = 0;
  size_t most_bytes = (2 + members.texts.size() + members.numbers.size()) * kLongestVarint;
  for (size_t index = 0; index < members.texts.size(); ++index) {
    texts |= uint64_t{!(job.*members.texts[index]).empty()} << index;
    most_bytes += (job.*members.texts[index]).size();
  }
  for (size_t index = 0; index < members.numbers.size(); ++index) {
    numbers |= uint64_t{(job.*members.numbers[index]).has_value()} << index;
  }
  packed.write(most_bytes, [&](VarintCursor& out) {
    for (out.put_word(texts); texts != 0; texts &= texts - 1) {
      out.put_text(job.*members.texts[std::countr_zero(texts)]);
    }
    for (out.put_word(numbers); numbers != 0; numbers &= numbers - 1) {
      out.put_word((job.*members.numbers[std::countr_zero(numbers)]).value_or(0));
    }
  });
}

JobOutline JobOutline::of(const Job& job, Second alive) {
  return {alive, job.creation_time.transform(to_second).value_or(kForever),
          to_second(job.end_time.value_or(0)), !job.parent_job_id.empty()};
}

void JobOutline::add(const JobOutline& other) {
  *this = {std::min(first_second, other.first_second), std::min(created, other.created),
           std::max(ended, other.ended), has_parent || other.has_parent};
}

[[gnu::flatten]] void SpoolRecord::write(VarintWriter& records) const {
  const auto for_each_text = [&](auto visit) {
    visit(name.location);
    visit(name.project_id);
    visit(name.job_id);
    visit(reservation_id);
    visit(packed);
  };
  size_t most_bytes = 4 * kLongestVarint;
  for_each_text([&](std::string_view text) { most_bytes += kLongestVarint + text.size(); });
  records.write(most_bytes, [&](VarintCursor& out) {
    out.put(source << 3 | (outline.has_parent ? 4 : 0) | kind);
    out.put_word(outline.first_second);
    out.put_word(outline.created);
    out.put_word(outline.ended);
    for_each_text([&](std::string_view text) { out.put_text(text); });
  });
}

[[gnu::flatten]] SpoolRecord SpoolRecord::read(VarintReader& records) {
  const auto second = [&] { return static_cast<Second>(records.word()); };
  const uint64_t head = records.bits();
  return {static_cast<Kind>(head & 3),
          head >> 3,
          {second(), second(), second(), (head & 4) != 0},
          {records.text(), records.text(), records.text()},
          records.text(),
          records.text()};
}

void SpoolRecord::add_to(BatchJob& entry, Second source_end) const {
  if (kind == kSeconds) {
    entry.runs.push_back({.reservation_id = reservation_id, .packed = packed});
    entry.seen_until = std::max(entry.seen_until, source_end);
    return;
  }
  Job& job = entry.job;
  const auto describe = [&] {
    job.listed = kind == kListedJob;
    unpack_fields(packed, job);
    const bool has_ended = job.end_time || !job.error_reason.empty();
    if (has_ended && (job.state.empty() || !job.listed)) job.state = "DONE";
    if (job.state == "PENDING" || job.state == "RUNNING") {
      entry.seen_until = std::max(entry.seen_until, source_end);
    }
  };
  if (!std::exchange(entry.is_described, true)) return describe();
  const Job earlier = std::exchange(job, named_job(name));
  describe();
  job = merge_sightings(earlier, job);
}

}  // namespace slotwise::store
