#include "model/views.h"

#include <algorithm>

#include "base/text.h"

namespace slotwise {
namespace {

using enum FieldType;
using Fields = std::vector<Field>;

Fields operator+(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Field job(std::string_view path, FieldType type, std::string_view Job::* member, uint8_t traits = 0,
          std::string_view stored_as = {}) {
  return {path, type, traits, member, nullptr, stored_as};
}

Field job(std::string_view path, FieldType type, std::optional<int64_t> Job::* member,
          uint8_t traits = 0) {
  return {path, type, traits, nullptr, member};
}

Fields fields_of_both_job_views() {
  return {
      job("job_id", text, &Job::job_id, kRequired),
      job("project_id", text, &Job::project_id),
      job("user_email", text, &Job::user_email),
      job("job_type", keyword, &Job::job_type),
      job("statement_type", keyword, &Job::statement_type),
      job("priority", keyword, &Job::priority),
      job("state", keyword, &Job::state),
      job("reservation_id", reservation_id, &Job::reservation_id),
      job("edition", keyword, &Job::edition),
      job("parent_job_id", text, &Job::parent_job_id),
      job("total_bytes_processed", integer, &Job::total_bytes_processed, kFinal),
      job("total_bytes_billed", integer, &Job::total_bytes_billed, kFinal),
      job("cache_hit", boolean, &Job::cache_hit),
      job("error_result.reason", text, &Job::error_reason, 0, "error_reason"),
      job("error_result.message", text, &Job::error_message, kSecret, "error_message"),
  };
}

Fields jobs_fields() {
  return fields_of_both_job_views() +
         Fields{
             job("creation_time", time, &Job::creation_time, kRequired),
             job("start_time", time, &Job::start_time),
             job("end_time", time, &Job::end_time),
             job("total_slot_ms", integer, &Job::total_slot_ms, kFinal),
             job("labels", labels, &Job::labels),
             job("query_info.query_hashes.normalized_literals", text, &Job::query_hash, 0,
                 "query_hash"),
             job("destination_table", table, &Job::destination_table),
             job("referenced_tables", tables, &Job::referenced_tables),
             job("ml_statistics.model_type", keyword, &Job::model_type, kNewer, "model_type"),
             job("query", text, &Job::query, kProjectScope | kSecret | kLarge),
             job("job_stages", json, &Job::job_stages, kLarge | kFinal),
             job("timeline", json, &Job::timeline, kLarge | kFinal),
             job("query_info.performance_insights", json, &Job::performance_insights,
                 kLarge | kFinal, "performance_insights"),
         };
}

Fields jobs_timeline_fields() {
  return fields_of_both_job_views() + Fields{
                                          {"period_start", time, kRequired},
                                          {"period_slot_ms", integer, kRequired},
                                          {"period_estimated_runnable_units", integer},
                                          job("job_creation_time", time, &Job::creation_time),
                                          job("job_start_time", time, &Job::start_time),
                                          job("job_end_time", time, &Job::end_time),
                                          job("labels", labels, &Job::labels, kProjectScope),
                                      };
}

Fields admin_project() { return {{"project_id", text, kRequired}, {"project_number", text}}; }
Fields snapshot() { return admin_project() + Fields{{"ddl", text}}; }
Fields change() {
  return admin_project() +
         Fields{{"change_timestamp", time, kRequired}, {"action", keyword}, {"user_email", text}};
}

Fields reservation_settings() {
  return {
      {"reservation_name", text, kRequired},
      {"ignore_idle_slots", boolean},
      {"slot_capacity", integer},
      {"autoscale.current_slots", integer},
      {"autoscale.max_slots", integer},
      {"edition", keyword},
      {"max_slots", integer, kNewer},
      {"scaling_mode", keyword, kNewer},
      {"reservation_group_path", texts, kNewer},
      {"scheduling_policy.max_slots", integer, kNewer},
      {"scheduling_policy.concurrency", integer, kNewer},
  };
}

Fields reservation() {
  return reservation_settings() +
         Fields{
             {"target_job_concurrency", integer}, {"primary_location", text},
             {"secondary_location", text},        {"original_primary_location", text},
             {"labels", labels, kNewer},
         };
}

Fields reservation_minute() {
  return admin_project() + reservation_settings() +
         Fields{
             {"period_start", time, kRequired},
             {"reservation_id", reservation_id},
             {"slots_assigned", integer},
             {"slots_max_assigned", integer},
             {"is_creation_region", boolean, kNewer},
             {"period_autoscale_slot_seconds", integer, kNewer},
             {"per_second_details", capacity_seconds, kNewer},
         };
}

Fields commitment() {
  return {
      {"capacity_commitment_id", text, kRequired},
      {"commitment_plan", keyword},
      {"state", keyword},
      {"slot_count", integer},
      {"edition", keyword},
      {"is_flat_rate", boolean},
      {"renewal_plan", keyword},
  };
}

// The view of current commitments lacks these, but `bq ls` gives them.
Fields listed_commitment_term() {
  return {{"commitment_start_time", time, kNewer}, {"commitment_end_time", time, kNewer}};
}

Fields assignment() {
  return {
      {"assignment_id", text, kRequired},
      {"reservation_name", text},
      {"job_type", keyword},
      {"assignee_id", text},
      {"assignee_number", text},
      {"assignee_type", keyword},
      {"assignment_type", keyword, kNewer},
      {"scheduling_policy.max_slots", integer, kNewer},
      {"scheduling_policy.concurrency", integer, kNewer},
  };
}

}  // namespace

std::span<const View> all_views() {
  static const std::vector<View> views = {
      {ViewId::jobs, "JOBS", "job_facts", "creation_time", "job_id", jobs_fields()},
      {ViewId::jobs_timeline, "JOBS_TIMELINE", "job_use", "period_start", "job_id",
       jobs_timeline_fields()},
      {ViewId::reservations, "RESERVATIONS", "reservation_snapshots", "", "reservation_name",
       snapshot() + reservation()},
      {ViewId::reservation_changes, "RESERVATION_CHANGES", "reservation_log", "change_timestamp",
       "reservation_name", change() + reservation()},
      {ViewId::reservations_timeline, "RESERVATIONS_TIMELINE", "reservation_minutes",
       "period_start", "reservation_name", reservation_minute()},
      {ViewId::capacity_commitments, "CAPACITY_COMMITMENTS", "commitment_snapshots", "",
       "capacity_commitment_id", snapshot() + commitment() + listed_commitment_term()},
      {ViewId::capacity_commitment_changes, "CAPACITY_COMMITMENT_CHANGES", "commitment_log",
       "change_timestamp", "capacity_commitment_id",
       change() + commitment() +
           Fields{{"commitment_start_time", time}, {"commitment_end_time", time}}},
      {ViewId::assignments, "ASSIGNMENTS", "assignment_snapshots", "", "assignment_id",
       snapshot() + assignment()},
      {ViewId::assignment_changes, "ASSIGNMENT_CHANGES", "assignment_log", "change_timestamp",
       "assignment_id", change() + assignment() + Fields{{"state", keyword}}},
  };
  return views;
}

const View& view(ViewId id) { return all_views()[static_cast<size_t>(id)]; }

const View* find_view(std::string_view name) {
  std::string wanted = to_upper(name);
  wanted.resize(std::min(wanted.size(), wanted.find("_BY_")));
  const auto views = all_views();
  const auto found = std::ranges::find(views, wanted, &View::name);
  return found == views.end() ? nullptr : &*found;
}

std::optional<size_t> View::find(std::string_view path) const {
  const auto found = std::ranges::find(fields, path, &Field::path);
  if (found == fields.end()) return std::nullopt;
  return found - fields.begin();
}

std::string Field::column() const {
  std::string name(stored_as.empty() ? path : stored_as);
  std::ranges::replace(name, '.', '_');
  return name;
}

}  // namespace slotwise
