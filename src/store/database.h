#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "store/result.h"

namespace slotwise::store {

// A DuckDB instance. It never installs or loads extensions, and its time zone is UTC.
class Database {
 public:
  using Settings = std::vector<std::pair<std::string, std::string>>;

  // An empty path is in memory. Throws Error.
  explicit Database(const std::string& path, const Settings& settings = {});

 private:
  friend class Connection;
  std::shared_ptr<void> handle_;
};

// Threads may share it for query() and Appenders, which take turns. A failed statement throws Error
// with DuckDB's message.
class Connection {
 public:
  explicit Connection(const Database& database);

  void execute(const std::string& sql);  // any number of statements
  // One statement. Sleeps while DuckDB's threads have all its work, where execute() would spin and
  // take a core from the caller's other threads.
  void execute_calmly(const std::string& sql);
  Result query(const std::string& sql);  // holds all its rows, so other queries may run meanwhile
  // For large results. The rows are made as they are read, until this connection's next statement.
  Result stream(const std::string& sql);
  Table table(const std::string& sql) { return query(sql).table(); }
  Value value(const std::string& sql);      // the first cell; null if there is no row
  int64_t integer(const std::string& sql);  // likewise; 0 for null
  bool is_one_select(const std::string& sql);
  void interrupt();  // from any thread

  void* handle() const { return handle_.get(); }
  // Held around any call on handle() that runs a statement.
  std::unique_lock<std::mutex> turn() const { return std::unique_lock(*statements_); }

 private:
  Database database_;
  std::shared_ptr<std::mutex> statements_ = std::make_shared<std::mutex>();
  std::shared_ptr<void> handle_;
};

}  // namespace slotwise::store
