#pragma once

#include <vector>

#include "store/batch_job.h"
#include "store/job_seconds.h"

namespace slotwise::store {

// What differs between the rows of one job in job_use.
struct UseRow {
  Second period = 0;
  std::string_view reservation_id;
  int64_t slot_ms = 0;
  bool estimated = false;
  JobSecondsPacker seconds;

  // A job tells only the edition of its own reservation.
  std::string_view edition(const Job& job) const {
    return reservation_id == job.reservation_id ? job.edition : std::string_view();
  }
};

// Turns one job after another into its rows of job_use, reusing its memory.
class UseRows {
 public:
  // Merges the job's old and new seconds, or estimates them if it has none. `now` bounds the
  // estimate for an unfinished job.
  void build(const BatchJob& entry, Micros now, RowCounts& timeline_counts);

  std::span<const UseRow> rows() const { return {rows_.data(), row_count_}; }  // in time order
  bool estimated() const { return estimated_; }
  int64_t slot_ms() const;
  Window window() const;

 private:
  struct Sighting {
    JobSecond used;
    const SecondRun* run;
  };

  void clear();
  void merge_repeats(RowCounts& counts);
  void add(std::string_view reservation_id, const JobSecond& used);
  void add_estimate(std::string_view reservation_id);
  UseRow& row_for(std::string_view reservation_id, Second second);

  std::vector<SteadySeconds> estimate_;
  std::vector<Sighting> sightings_;
  std::vector<UseRow> rows_;  // those past the count keep their memory for the next job
  size_t row_count_ = 0;
  UseRow* last_row_ = nullptr;
  bool estimated_ = false;
};

}  // namespace slotwise::store
