#pragma once

#include <map>
#include <string>
#include <vector>

#include "demo/run.h"
#include "store/writer.h"

namespace slotwise::demo {

// Writes runs as JOBS and JOBS_TIMELINE would show them.
class JobViews {
 public:
  JobViews(store::Writer& writer, const Calendar& calendar)
      : writer_(writer), calendar_(calendar) {}

  void add(const Run& run);  // ended or not
  void add_unfinished_scripts();

 private:
  // A script's parent job, which repeats the use of its children.
  struct Script {
    std::string job_id;
    Micros creation_time = 0;
    int64_t bytes = 0;
    std::vector<JobSecond> seconds;
  };

  std::string new_job_id(const Task& task, Second time);
  void set_times(Job& job, const Run& run);
  void add_script(const Submission& submission, const Script& script, const Job* last_child);
  void write(Job& job, const std::vector<JobSecond>& seconds);

  store::Writer& writer_;
  const Calendar& calendar_;
  Random random_{2};
  std::map<const Submission*, Script> scripts_;
};

}  // namespace slotwise::demo
