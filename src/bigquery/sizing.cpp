#include "bigquery/sizing.h"

#include <filesystem>

#include "base/error.h"
#include "base/text.h"

namespace slotwise::bigquery {
namespace {

constexpr double kBytesAJob = 250;
constexpr double kBytesAKey = 150;  // a quarter of an hour of one project, user and reservation
constexpr double kMostJobsADay = 1'000'000;

}  // namespace

double stored_bytes(const Settings& settings, int64_t counted) {
  return static_cast<double>(counted) * (settings.summarizes ? kBytesAKey : kBytesAJob);
}

void check_disk(const std::string& directory, const Settings& settings, double bytes) {
  const auto available = static_cast<double>(std::filesystem::space(directory).available);
  if (bytes <= available) return;
  throw Error(
      "this first sync would store about {}, and the disk of {} has {} free; use {}a later "
      "--from or another --store",
      readable_bytes(bytes), directory, readable_bytes(available),
      settings.summarizes ? "" : "--detail summary, ");
}

DetailAdvice advise_detail(const Settings& settings, double jobs_a_day) {
  const bool is_large = jobs_a_day > kMostJobsADay;
  const std::string_view level = is_large ? "summary" : "jobs";
  DetailAdvice advice{
      is_large == settings.summarizes,
      fmt::format(
          "{} jobs a day, about {} in 180 days if all are stored: {} is recommended",
          readable_number(jobs_a_day),
          readable_bytes(jobs_a_day * kBytesAJob * (static_cast<double>(kRetention) / kDay)),
          level)};
  if (!advice.is_followed) advice.fix = fmt::format("Set detail = \"{}\" under [bigquery].", level);
  return advice;
}

}  // namespace slotwise::bigquery
