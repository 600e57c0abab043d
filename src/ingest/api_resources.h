#pragma once

#include <cstdint>
#include <string_view>

namespace slotwise::ingest {

// Where a resource of BigQuery's APIs keeps a column of a view.
struct ResourceMember {
  enum class Omitted : uint8_t { null, zero };  // the Reservation API leaves out 0 and false

  std::string_view column;
  std::string_view pointer;  // a JSON pointer; of several for one column, the last found wins
  Omitted omitted = Omitted::null;
};

constexpr auto kZero = ResourceMember::Omitted::zero;

constexpr ResourceMember kJobMembers[] = {
    {"job_id", "/jobReference/jobId"},
    {"project_id", "/jobReference/projectId"},
    {"location", "/jobReference/location"},
    {"user_email", "/user_email"},
    {"job_type", "/configuration/jobType"},
    {"labels", "/configuration/labels"},
    {"query", "/configuration/query/query"},
    {"priority", "/configuration/query/priority"},
    {"destination_table", "/configuration/query/destinationTable"},
    {"destination_table", "/configuration/load/destinationTable"},
    {"destination_table", "/configuration/copy/destinationTable"},
    {"state", "/state"},
    {"state", "/status/state"},
    {"error_result", "/errorResult"},
    {"error_result", "/status/errorResult"},
    {"creation_time", "/statistics/creationTime"},
    {"start_time", "/statistics/startTime"},
    {"end_time", "/statistics/endTime"},
    {"reservation_id", "/statistics/reservationId"},
    {"reservation_id", "/statistics/reservation_id"},
    {"edition", "/statistics/edition"},
    {"parent_job_id", "/statistics/parentJobId"},
    {"total_slot_ms", "/statistics/query/totalSlotMs"},
    {"total_slot_ms", "/statistics/totalSlotMs"},
    {"total_bytes_processed", "/statistics/query/totalBytesProcessed"},
    {"total_bytes_processed", "/statistics/totalBytesProcessed"},
    {"total_bytes_billed", "/statistics/query/totalBytesBilled"},
    {"statement_type", "/statistics/query/statementType"},
    {"cache_hit", "/statistics/query/cacheHit"},
    {"referenced_tables", "/statistics/query/referencedTables"},
    {"query_hash", "/statistics/query/queryInfo/queryHashes/normalizedLiterals"},
    {"model_type", "/statistics/query/mlStatistics/modelType"},
    {"performance_insights", "/statistics/query/performanceInsights"},
    {"job_stages", "/statistics/query/queryPlan"},
    {"timeline", "/statistics/query/timeline"},
    {"timeline", "/statistics/load/timeline"},
    {"timeline", "/statistics/extract/timeline"},
};

constexpr ResourceMember kReservationMembers[] = {
    {"slot_capacity", "/slotCapacity", kZero},
    {"autoscale.current_slots", "/autoscale/currentSlots", kZero},
    {"autoscale.max_slots", "/autoscale/maxSlots", kZero},
    {"ignore_idle_slots", "/ignoreIdleSlots", kZero},
    {"target_job_concurrency", "/concurrency", kZero},
    {"edition", "/edition"},
    {"max_slots", "/maxSlots"},
    {"scaling_mode", "/scalingMode"},
    {"labels", "/labels"},
    {"reservation_group_path", "/reservationGroupPath"},
    {"scheduling_policy", "/schedulingPolicy"},
    {"primary_location", "/primaryLocation"},
    {"secondary_location", "/secondaryLocation"},
    {"original_primary_location", "/originalPrimaryLocation"},
};

constexpr ResourceMember kCommitmentMembers[] = {
    {"slot_count", "/slotCount", kZero},
    {"is_flat_rate", "/isFlatRate", kZero},
    {"commitment_plan", "/plan"},
    {"renewal_plan", "/renewalPlan"},
    {"state", "/state"},
    {"edition", "/edition"},
    {"commitment_start_time", "/commitmentStartTime"},
    {"commitment_end_time", "/commitmentEndTime"},
};

constexpr ResourceMember kAssignmentMembers[] = {
    {"job_type", "/jobType"},
    {"state", "/state"},
    {"scheduling_policy", "/schedulingPolicy"},
};

// The keys under which a page of a list holds its resources.
constexpr std::string_view kPageKeys[] = {
    "jobs", "results", "reservations", "capacityCommitments", "assignments", "rows"};

}  // namespace slotwise::ingest
