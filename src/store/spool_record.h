#pragma once

#include <span>
#include <string_view>

#include "model/varint.h"
#include "store/batch_job.h"

namespace slotwise::store {

// How jobs and their seconds are packed while they wait to be stored.

// What a batch needs to know of a job without unpacking it.
struct JobOutline {
  Second first_second = kForever;  // of those known to be in its life
  Second created = kForever;       // if it is told
  Second ended = 0;                // likewise
  bool has_parent = false;

  static JobOutline of(const Job& job, Second alive);
  void add(const JobOutline& other);
  Second creation() const { return created != kForever ? created : first_second; }
};

struct SpoolRecord {
  enum Kind : uint8_t { kListedJob, kUnlistedJob, kSeconds };

  Kind kind = kSeconds;
  size_t source = 0;  // the number of its file or sync window
  JobOutline outline;
  JobRef name;
  std::string_view reservation_id;  // of seconds
  std::string_view packed;          // by pack_fields() or JobSecondsPacker

  void write(VarintWriter& records) const;
  static SpoolRecord read(VarintReader& records);

  // Merges it into what earlier records said. Unfinished jobs were seen until `source_end`.
  void add_to(BatchJob& entry, Second source_end) const;
};

// Those beyond the job's name.
void pack_fields(VarintWriter& packed, const Job& job);

}  // namespace slotwise::store
