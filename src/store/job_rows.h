#pragma once

#include <ankerl/unordered_dense.h>

#include <string>

#include "store/job_use_rows.h"
#include "store/result.h"

namespace slotwise::store {

// The layout of job_facts and job_use. A sink is an Appender or a RowHash.

// What job_facts holds beyond the job's own fields.
struct DerivedFacts {
  bool labels_inherited = false;
  bool is_script = false;
  bool counted = true;
  std::optional<Micros> seen_until;
  Window use;
};

struct FactsRow {
  int64_t key = 0;
  std::optional<int64_t> parent_key;
  Job job;
  DerivedFacts derived;
};

// The current row of SELECT * FROM job_facts. It borrows the result's text.
FactsRow read_facts_row(const Result& row);

template <typename Sink>
void write_facts_row(Sink& sink, const FactsRow& row) {
  static const std::span<const Field> fields = view(ViewId::jobs).fields;
  sink.add(row.key).add(row.parent_key).add(row.job.location);
  for (const Field& field : fields) {
    field.job_text != nullptr ? sink.add(row.job.*field.job_text)
                              : sink.add(row.job.*field.job_number);
  }
  const DerivedFacts& derived = row.derived;
  sink.add(row.job.listed)
      .add(derived.labels_inherited)
      .add(derived.is_script)
      .add(derived.counted);
  sink.add(derived.seen_until).add(derived.use.from).add(derived.use.to).end_row();
}

template <typename Sink>
void write_use_rows(Sink& sink, const FactsRow& facts, const UseRows& use) {
  const Job& job = facts.job;
  for (const UseRow& row : use.rows()) {
    sink.add(row.period).add(facts.key).add(job.location).add(row.reservation_id);
    sink.add(row.reservation_id == job.reservation_id ? job.edition : std::string_view());
    sink.add(job.project_id).add(job.user_email).add(job.job_type).add(job.labels);
    sink.add(job.query_hash).add(!facts.derived.is_script).add(use.estimated()).add(row.slot_ms);
    sink.add(row.seconds.bytes()).end_row();
  }
}

// Equal for equal sets of rows, in any order.
class RowHash {
 public:
  RowHash& add(int64_t number) { return mix(number); }
  RowHash& add(bool flag) { return mix(flag ? 1 : 0); }
  RowHash& add(std::optional<int64_t> number) {
    return number ? add(*number) : add(std::string_view());
  }
  RowHash& add(std::string_view text) {
    return mix(ankerl::unordered_dense::hash<std::string_view>()(text));
  }
  void add_row(const Result& row);
  void end_row() { total_ += std::exchange(row_, 0); }
  uint64_t value() const { return total_; }

 private:
  RowHash& mix(uint64_t bits) {
    row_ = ankerl::unordered_dense::hash<uint64_t>()(row_ + bits + 1);
    return *this;
  }

  uint64_t row_ = 0;
  uint64_t total_ = 0;
};

}  // namespace slotwise::store
