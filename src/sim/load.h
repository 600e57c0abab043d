#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/demand.h"

namespace slotwise::sim {

// A job as it was recorded, or a minute of demand that no stored job explains.
struct Job {
  static constexpr uint32_t kAnonymous = 0;  // the project of such a minute

  int64_t key = 0;
  uint32_t project = kAnonymous;
  Second start = 0;
  Second seconds = 0;
  int64_t slot_ms = 0;
  size_t first_use = 0;

  Second end() const { return start + seconds; }
};

// The work of one reservation: its jobs and their sum.
class Load {
 public:
  explicit Load(Window window = {}) : demand_(window) {}

  // `use_ms` has an element for each second from `start`. A job that used nothing is left out.
  void add_job(int64_t key, uint32_t project, Second start, std::span<const int32_t> use_ms);
  // Adds a job of another load, using `factor` times the slots in each of its seconds.
  void copy_job(const Load& from, const Job& job, double factor = 1);
  void finish();  // call it once, after the last job

  Load scaled(double factor) const;

  const Demand& demand() const { return demand_; }
  const std::vector<Job>& jobs() const { return jobs_; }  // by start, once finished
  std::span<const int32_t> use_ms(const Job& job) const {
    return std::span(use_ms_).subspan(job.first_use, job.seconds);
  }
  int64_t job_seconds() const { return std::ssize(use_ms_); }

 private:
  Demand demand_;
  std::vector<Job> jobs_;
  std::vector<int32_t> use_ms_;
};

}  // namespace slotwise::sim
