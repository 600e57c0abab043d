#pragma once

#include <string>

#include "bigquery/settings.h"

// How much a sync will store. docs/scale.md has the measurements behind it.
namespace slotwise::bigquery {

// For as many jobs, or rows of a summary, as size_query() counted.
double stored_bytes(const Settings& settings, int64_t counted);

// Throws Error if the disk that holds `directory` has no room for them.
void check_disk(const std::string& directory, const Settings& settings, double bytes);

struct DetailAdvice {
  bool is_followed = false;  // by the settings
  std::string finding;
  std::string fix;
};

DetailAdvice advise_detail(const Settings& settings, double jobs_a_day);

}  // namespace slotwise::bigquery
