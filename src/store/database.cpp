#include "store/database.h"

#include <duckdb.h>

#include <thread>

#include "base/error.h"

namespace slotwise::store {
namespace {

// Destroys one of DuckDB's handles at the end of its scope.
template <typename Handle, void (*kDestroy)(Handle*)>
struct Owned {
  Handle handle = nullptr;

  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { kDestroy(&handle); }
};

constexpr std::chrono::microseconds kShortestNap{20};
constexpr std::chrono::microseconds kLongestNap{1000};

using Statement = Owned<duckdb_prepared_statement, duckdb_destroy_prepare>;

duckdb_connection native(const Connection& connection) {
  return static_cast<duckdb_connection>(connection.handle());
}

// The C API would stop reading at a NUL and run what came before it.
const char* c_text(const std::string& sql) {
  if (sql.contains('\0')) throw UsageError("text may not hold a NUL character");
  return sql.c_str();
}

void prepare(const Connection& connection, const std::string& sql, Statement& statement) {
  if (duckdb_prepare(native(connection), c_text(sql), &statement.handle) == DuckDBError) {
    throw Error("{}", duckdb_prepare_error(statement.handle));
  }
}

}  // namespace

Database::Database(const std::string& path, const Settings& settings) {
  Owned<duckdb_config, duckdb_destroy_config> config;
  duckdb_create_config(&config.handle);
  Settings all{{"autoinstall_known_extensions", "false"}, {"autoload_known_extensions", "false"}};
  // In DuckDB 1.5.1 it fails on min() or max() over rows that are not yet committed.
  all.emplace_back("disabled_optimizers", "statistics_propagation");
  all.insert(all.end(), settings.begin(), settings.end());
  for (const auto& [name, value] : all) {
    if (duckdb_set_config(config.handle, name.c_str(), value.c_str()) == DuckDBError) {
      throw std::logic_error(fmt::format("DuckDB refuses {} = {}", name, value));
    }
  }

  duckdb_database database = nullptr;
  char* failure = nullptr;
  if (duckdb_open_ext(path.c_str(), &database, config.handle, &failure) == DuckDBError) {
    const std::unique_ptr<char, void (*)(void*)> message(failure, duckdb_free);
    throw Error("cannot open {}: {}", path, message.get());
  }
  handle_ = std::shared_ptr<void>(database, [](duckdb_database open) { duckdb_close(&open); });
  Connection(*this).execute("SET GLOBAL TimeZone = 'UTC'");
}

Connection::Connection(const Database& database) : database_(database) {
  duckdb_connection connection = nullptr;
  if (duckdb_connect(static_cast<duckdb_database>(database.handle_.get()), &connection) ==
      DuckDBError) {
    throw Error("cannot connect to the store");
  }
  handle_ = std::shared_ptr<void>(connection, [](duckdb_connection open) {
    // While an exception unwinds, DuckDB frees a connection without waiting for the threads that
    // still work on its stream. Any new statement does wait for them.
    if (std::uncaught_exceptions() > 0) duckdb_query(open, "SELECT 1", nullptr);
    duckdb_disconnect(&open);
  });
}

void Connection::execute(const std::string& sql) { query(sql); }

void Connection::execute_calmly(const std::string& sql) {
  const auto lock = turn();
  Statement statement;
  prepare(*this, sql, statement);
  Owned<duckdb_pending_result, duckdb_destroy_pending> pending;
  duckdb_pending_prepared(statement.handle, &pending.handle);
  std::chrono::microseconds nap{0};
  for (duckdb_pending_state state = DUCKDB_PENDING_RESULT_NOT_READY;
       state != DUCKDB_PENDING_RESULT_READY;) {
    if (state == DUCKDB_PENDING_NO_TASKS_AVAILABLE)
      std::this_thread::sleep_for(nap = std::min(nap + kShortestNap, kLongestNap));
    state = duckdb_pending_execute_task(pending.handle);
    if (state == DUCKDB_PENDING_ERROR) throw Error("{}", duckdb_pending_error(pending.handle));
  }
  duckdb_result result{};
  duckdb_execute_pending(pending.handle, &result);
  const Result checked(&result);
}

Result Connection::query(const std::string& sql) {
  const auto lock = turn();
  duckdb_result result{};
  duckdb_query(native(*this), c_text(sql), &result);
  return Result(&result);
}

Result Connection::stream(const std::string& sql) {
  Statement statement;
  prepare(*this, sql, statement);
  duckdb_result result{};
  duckdb_execute_prepared_streaming(statement.handle, &result);
  return Result(&result);
}

Value Connection::value(const std::string& sql) {
  Result result = query(sql);
  return result.next() ? result.value(0) : Value();
}

int64_t Connection::integer(const std::string& sql) {
  Result result = query(sql);
  return result.next() ? result.integer(0) : 0;
}

bool Connection::is_one_select(const std::string& sql) {
  Owned<duckdb_extracted_statements, duckdb_destroy_extracted> statements;
  const idx_t count = duckdb_extract_statements(native(*this), c_text(sql), &statements.handle);
  if (const char* message = duckdb_extract_statements_error(statements.handle);
      message && *message) {
    throw UsageError("{}", message);
  }
  if (count != 1) return false;
  Statement statement;
  prepare(*this, sql, statement);
  return duckdb_prepared_statement_type(statement.handle) == DUCKDB_STATEMENT_TYPE_SELECT;
}

void Connection::interrupt() { duckdb_interrupt(native(*this)); }

}  // namespace slotwise::store
