#pragma once

#include <map>
#include <mutex>

#include "base/write_behind.h"
#include "store/store.h"

namespace slotwise::store {

constexpr std::string_view kDatabaseName = "history.duckdb";

void make_private_directory(const std::string& directory);

// Changes with every commit, so that a Reader can tell which Cache fits what it sees.
constexpr std::string_view kRevisionProperty = "revision";

struct Reader::Cache {
  struct Entry {
    std::mutex mutex;
    std::shared_ptr<const void> value;
  };

  std::map<std::string, std::string, std::less<>> properties;
  std::mutex mutex;
  std::map<std::string, Entry> entries;
};

struct Store::State {
  std::string directory;
  std::shared_ptr<void> lock;  // released after the database has closed
  WriteBehind write_behind{directory + '/' + std::string(kDatabaseName)};  // likewise
  Database database;
  std::mutex writer_turn;
  std::mutex cache_mutex;
  std::shared_ptr<Reader::Cache> cache;
};

}  // namespace slotwise::store
