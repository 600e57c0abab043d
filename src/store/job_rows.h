#pragma once

#include <ankerl/unordered_dense.h>

#include <string>

#include "store/job_use_rows.h"
#include "store/result.h"
#include "store/shared_columns.h"

namespace slotwise::store {

// The layout of job_rows and job_use. A sink is an Appender or a RowHash.

// What job_rows holds beyond the job's own fields.
struct JobFacts {
  int64_t key = 0;
  std::optional<int64_t> parent_key;
  bool labels_inherited = false;
  bool is_script = false;
  bool counted = true;
  std::optional<Micros> seen_until;
  Window use;
};

// The current row of job_facts, less the columns of its first row of use. It borrows the result's
// text.
Job read_facts_row(const Result& row, JobFacts& facts);

uint64_t facts_hash(const Job& job, const JobFacts& facts);

// A row of job_rows up to use_to. It is not ended.
template <typename Sink>
[[gnu::flatten]] void write_facts(Sink& sink, const Job& job, const JobFacts& facts) {
  static const StoredFields& fields = stored_job_fields();
  sink.add(facts.key).add(facts.parent_key);
  sink.add(shared_cell(job, fields.in_keywords));
  sink.add(shared_cell(job, fields.in_plan));
  for (const Field& field : fields.in_own_column) {
    field.job_text != nullptr ? sink.add(job.*field.job_text) : sink.add(job.*field.job_number);
  }
  sink.add(job.listed).add(facts.labels_inherited).add(facts.is_script).add(facts.counted);
  sink.add(facts.seen_until).add(facts.use.from).add(facts.use.to);
}

template <typename Sink>
void write_use_row(Sink& sink, const Job& job, const JobFacts& facts, const UseRow& row) {
  sink.add(row.period).add(facts.key).add(job.location).add(row.reservation_id);
  sink.add(row.edition(job)).add(job.project_id).add(job.user_email).add(job.job_type);
  sink.add(job.labels).add(job.query_hash).add(!facts.is_script).add(row.estimated);
  sink.add(row.slot_ms).add(row.seconds.bytes()).end_row();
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
