#pragma once

#include <ankerl/unordered_dense.h>

#include <deque>
#include <memory_resource>
#include <vector>

#include "store/spool_record.h"

namespace slotwise::store {

// Jobs in memory. Most stay packed until they are written, so that a large batch is still small.
// Those that meet a relative or their stored selves are opened. Their text must be the batch's own.
class JobBatch {
 public:
  struct Entry {
    int64_t key = 0;
    JobOutline outline;
    Second source_end = 0;  // the latest of those that named it
    int32_t listings = 0;   // the rows of JOBS that did
    uint32_t first_record = 0;
    uint32_t last_record = 0;
    BatchJob* opened = nullptr;

    const StoredRows* stored() const {
      return opened != nullptr && opened->stored ? &*opened->stored : nullptr;
    }
  };

  // Replaces the batch with the jobs whose SpoolRecords are now in records().
  std::string& records() { return records_; }
  void load(std::span<const Second> source_ends);

  std::span<Entry> entries() { return entries_; }  // until one is added
  BatchJob& open(Entry& entry);
  BatchJob* open(int64_t key);          // null if the batch lacks it
  BatchJob& open_like(const Job& job);  // adds it if need be, but merges nothing
  BatchJob& peek(const Entry& entry);   // if it is not open, it lasts until the next call

  // These last until load().
  std::string_view keep(std::string_view text);
  void keep_texts(Job& job);

 private:
  // A job's records form a list. Number 0 ends it.
  struct Link {
    size_t offset = 0;
    uint32_t next = 0;
  };

  Entry& find_or_add(int64_t key);
  void unpack(const Entry& entry, BatchJob& job) const;

  std::string records_;
  std::span<const Second> source_ends_;
  std::vector<Link> links_;
  std::vector<Entry> entries_;
  ankerl::unordered_dense::map<int64_t, uint32_t> places_;
  std::pmr::monotonic_buffer_resource memory_;
  std::deque<BatchJob> opened_;
  BatchJob peeked_;
};

}  // namespace slotwise::store
