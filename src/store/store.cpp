#include "store/store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "base/error.h"
#include "store/functions.h"
#include "store/row_chunk.h"
#include "store/schema.h"
#include "store/sql.h"
#include "store/store_state.h"

namespace slotwise::store {
namespace {

namespace fs = std::filesystem;

// Null if another process holds a lock that rules this one out.
std::shared_ptr<void> lock_directory(const fs::path& directory, Access access) {
  const int descriptor = ::open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) {
    throw Error("cannot open the store {}: {}", directory.string(), std::strerror(errno));
  }
  std::shared_ptr<int> lock(new int(descriptor), [](const int* held) {
    ::close(*held);
    delete held;
  });
  if (::flock(descriptor, (access == Access::write ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0)
    return lock;
  if (errno == EWOULDBLOCK) return nullptr;
  throw Error("cannot lock the store {}: {}", directory.string(), std::strerror(errno));
}

Database open_database(const fs::path& file, Access access) {
  Database::Settings settings{
      {"storage_compatibility_version", "v1.4.0"},
      {"memory_limit", "512MiB"},
      // A larger commit skips the log, and so is written once. DuckDB does not count long cells.
      {"checkpoint_threshold", "4MiB"},
      // Compressing each row group as it fills overlaps the making of the next.
      {"write_buffer_row_group_count", "1"},
      {"access_mode", access == Access::write ? "READ_WRITE" : "READ_ONLY"},
  };
  if (!file.empty()) {
    // Readers share the store, so each process spills to a place of its own.
    const std::string spill = access == Access::write ? "spill" : fmt::format("spill-{}", getpid());
    settings.emplace_back("temp_directory", file.parent_path() / spill);
  }
  Database database(file, settings);
  Connection connection(database);
  register_functions(connection);
  register_chunk_source(connection);
  // Even a read-only transaction could otherwise read and write files.
  connection.execute("SET enable_external_access = false; SET lock_configuration = true");
  return database;
}

// Made under another name, so that a crash cannot leave half a store.
void create_database(const fs::path& file) {
  const std::string draft = file.string() + ".new";
  fs::remove(draft);
  fs::remove(draft + ".wal");
  {
    Connection connection(open_database(draft, Access::write));
    create_schema(connection);
    connection.execute("CHECKPOINT");
  }
  fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write);
  fs::rename(draft, file);
}

bool is_outdated(const Database& database) {
  Connection connection(database);
  return needs_migration(connection);
}

}  // namespace

void make_private_directory(const std::string& directory) {
  std::error_code failure;
  fs::create_directories(directory, failure);
  if (!failure) fs::permissions(directory, fs::perms::owner_all, failure);
  if (failure) throw Error("cannot create the store {}: {}", directory, failure.message());
}

std::unique_ptr<Store> Store::try_open(const std::string& directory, Access access) {
  const fs::path file = fs::path(directory) / kDatabaseName;
  const auto opened = [&](std::shared_ptr<void> lock, const Database& database) {
    return std::unique_ptr<Store>(new Store(std::unique_ptr<State>(
        new State{.directory = directory, .lock = std::move(lock), .database = database})));
  };

  if (access == Access::write && !fs::exists(file)) make_private_directory(directory);
  std::shared_ptr<void> lock;
  if (fs::exists(directory)) {
    lock = lock_directory(directory, access);
    if (!lock) return nullptr;
  }

  if (!fs::exists(file)) {
    if (access == Access::write) {
      create_database(file);
      return opened(lock, open_database(file, access));
    }
    const Database empty = open_database({}, Access::write);
    Connection connection(empty);
    create_schema(connection);
    return opened(nullptr, empty);
  }

  // Read-only first: opening to write may rewrite the file, and a newer store must stay untouched.
  if (const Database database = open_database(file, Access::read);
      !is_outdated(database) && access == Access::read) {
    return opened(lock, database);
  }
  if (access == Access::read) {
    lock.reset();
    return try_open(directory, Access::write);
  }
  const Database database = open_database(file, access);
  Connection connection(database);
  migrate(connection);
  return opened(lock, database);
}

Store::Store(std::unique_ptr<State> state) : state_(std::move(state)) {}
Store::~Store() = default;

const std::string& Store::directory() const { return state_->directory; }

int64_t Store::size_bytes() const {
  int64_t total = 0;
  for (const char* suffix : {"", ".wal"}) {
    std::error_code missing;
    const auto bytes =
        fs::file_size(fs::path(directory()) / (std::string(kDatabaseName) + suffix), missing);
    if (!missing) total += static_cast<int64_t>(bytes);
  }
  return total;
}

Reader::Reader(Store& store)
    : Connection(store.state_->database), store_(store), cache_(std::make_shared<Cache>()) {
  // The first query fixes the moment that the transaction sees.
  for (Result rows = query("BEGIN READ ONLY; SELECT name, value FROM properties"); rows.next();) {
    cache_->properties.emplace(rows.text(0), rows.text(1));
  }
  const std::scoped_lock lock(store.state_->cache_mutex);
  std::shared_ptr<Cache>& shared = store.state_->cache;
  if (shared && shared->properties == cache_->properties) cache_ = shared;
  shared = cache_;
}

std::string Reader::property(std::string_view name) {
  const auto found = cache_->properties.find(name);
  return found == cache_->properties.end() ? std::string() : found->second;
}

const void* Reader::find_or_make(const std::string& key,
                                 const std::function<std::shared_ptr<const void>()>& make) {
  std::unique_lock finding(cache_->mutex);
  Cache::Entry& entry = cache_->entries[key];
  finding.unlock();
  // A slow entry holds up only those who need it too. If its maker fails, the next one tries.
  const std::scoped_lock making(entry.mutex);
  if (!entry.value) entry.value = make();
  return entry.value.get();
}

}  // namespace slotwise::store
