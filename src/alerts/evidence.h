#pragma once

#include <string>
#include <vector>

#include "alerts/rule.h"
#include "base/units.h"

namespace slotwise::alerts {

constexpr size_t kMostNamedJobs = 3;

// Of the jobs that `where` picks from job_use, those that used the most slots within the window.
std::vector<NamedJob> heaviest_jobs(const analysis::Selection& selection, Window window,
                                    const std::string& where);

// SQL for the jobs that ended within the window: sql/alerts/outcomes.sql.
std::string outcomes_sql(Window window);
// SQL that narrows job_facts to the jobs that can have been alive within the window.
std::string created_for(Window window);

// A page of the dashboard. Parameters with no value are left out.
std::string page(std::string_view path, const Options& parameters);
std::string page(std::string_view path, Options parameters, Window window);
std::string job_page(const NamedJob& job);

}  // namespace slotwise::alerts
