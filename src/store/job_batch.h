#pragma once

#include <ankerl/unordered_dense.h>

#include <memory_resource>
#include <vector>

#include "store/spool_record.h"

namespace slotwise::store {

// Jobs in memory. Most stay packed until they are written, so that a large batch is still small.
// Those that meet their stored selves are opened. Their text must be the batch's own.
class JobBatch {
 public:
  struct Entry {
    int64_t key = 0;
    JobOutline outline;
    Second source_end = 0;  // the latest of those that named it
    int32_t listings = 0;   // the rows of JOBS that did
    uint32_t first_record = 0;
    uint32_t last_record = 0;
    std::optional<int64_t> parent_key;
    Family family;
    BatchJob* opened = nullptr;

    const StoredRows* stored() const {
      return opened != nullptr && opened->stored ? &*opened->stored : nullptr;
    }
  };

  // To replace the batch, append SpoolRecords to what restart() gives, and call load().
  std::string& restart();
  void load(std::span<const Second> source_ends);

  // Has a job that is not open reappear in the next batch, with what its family has told.
  void postpone(const Entry& entry);
  bool is_as_postponed(const Entry& entry) const {
    return entry.last_record != 0 && links_[entry.last_record].offset < postponed_bytes_;
  }

  std::span<Entry> entries() { return entries_; }  // until one is added
  Entry* parent_of(const Entry& child);            // null if the batch lacks it
  bool has_stored(int64_t key) const;              // whether that job's stored rows are merged in
  Entry& open(const Job& job);         // adds its namesake if need be, but merges nothing
  BatchJob& peek(const Entry& entry);  // if it is not open, it lasts until the next call

  // These last until restart().
  std::string_view keep(std::string_view text);
  void keep_texts(Job& job);

 private:
  // A job's records form a list. Number 0 ends it.
  struct Link {
    size_t offset = 0;
    uint32_t next = 0;
  };

  struct Postponed {
    int64_t key = 0;
    Family family;
    std::string script_labels;
  };

  Entry& find_or_add(int64_t key);
  void unpack(const Entry& entry, BatchJob& job) const;

  std::string records_;
  size_t postponed_bytes_ = 0;  // at its start
  std::string postponed_records_;
  std::vector<Postponed> postponed_;
  std::span<const Second> source_ends_;
  std::vector<Link> links_;
  std::vector<Entry> entries_;
  ankerl::unordered_dense::map<int64_t, uint32_t> places_;
  std::pmr::monotonic_buffer_resource memory_;
  ankerl::unordered_dense::segmented_vector<BatchJob, std::allocator<BatchJob>, size_t{1} << 16>
      opened_;
  BatchJob peeked_;
};

}  // namespace slotwise::store
