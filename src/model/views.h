#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/job.h"

namespace slotwise {

enum class ViewId : uint8_t {
  jobs,
  jobs_timeline,
  reservations,
  reservation_changes,
  reservations_timeline,
  capacity_commitments,
  capacity_commitment_changes,
  assignments,
  assignment_changes,
};

// How BigQuery's value is kept. Each line names the alternative of Value that holds it.
enum class FieldType : uint8_t {
  text,              // string; also IDs that look like numbers
  keyword,           // string, upper case: an open enum
  reservation_id,    // string, canonical
  integer,           // int64_t
  boolean,           // bool
  time,              // Time
  labels,            // string from labels_json()
  table,             // string: project.dataset.table
  tables,            // string: such names joined by commas
  texts,             // string: an array's elements joined by commas
  json,              // string, as Job describes
  capacity_seconds,  // string of bytes from pack_capacity_seconds()
};

enum FieldTrait : uint8_t {
  kRequired = 1,      // a row without it is useless
  kProjectScope = 2,  // absent at folder and organization scope
  kNewer = 4,         // a region may not have it yet
  kSecret = 8,        // free text that can hold secrets
  kLarge = 16,        // fetched for one job at a time
  kFinal = 32,        // changes until the job is done
};

struct Field {
  std::string_view path;  // in BigQuery's view, with dots between nested names
  FieldType type;
  uint8_t traits = 0;
  // Where a job view's field goes in a Job. Neither is set for a field of the second itself.
  std::string_view Job::* job_text = nullptr;
  std::optional<int64_t> Job::* job_number = nullptr;
  std::string_view stored_as;  // when it is not the path with underscores

  bool has(FieldTrait trait) const { return (traits & trait) != 0; }
  std::string column() const;  // its name in the store
};

// An INFORMATION_SCHEMA view, with the columns that Slotwise reads. The declaration drives the
// store's table, the import mapping and the sync query.
struct View {
  ViewId id;
  std::string_view name;
  std::string_view table;         // in the store
  std::string_view time_field;    // empty for a view of current settings
  std::string_view object_field;  // names the job, reservation, commitment or assignment
  std::vector<Field> fields;

  bool is_snapshot() const { return time_field.empty(); }
  bool is_job_view() const { return id == ViewId::jobs || id == ViewId::jobs_timeline; }
  std::optional<size_t> find(std::string_view path) const;
  size_t index(std::string_view path) const { return find(path).value(); }
};

std::span<const View> all_views();
const View& view(ViewId id);
const View* find_view(std::string_view name);  // in any case, with or without _BY_<scope>

}  // namespace slotwise
