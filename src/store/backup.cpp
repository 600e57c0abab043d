#include "store/backup.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>

#include "base/error.h"
#include "base/temporary_directory.h"
#include "store/store_state.h"
#include "store/writer.h"

namespace slotwise::store {
namespace {

namespace fs = std::filesystem;

void flush_to_disk(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY);
  const int failure = descriptor >= 0 && ::fsync(descriptor) == 0 ? 0 : errno;
  if (descriptor >= 0) ::close(descriptor);
  if (failure != 0) throw Error("cannot write {}: {}", path.string(), std::strerror(failure));
}

void copy_in_steps(std::ifstream& source, const fs::path& from, const fs::path& to,
                   const Progress& progress) {
  const uintmax_t size = fs::file_size(from);
  std::ofstream copy(to, std::ios::binary);
  std::vector<char> buffer(size_t{1} << 22);
  for (uintmax_t done = 0; done < size && copy; done += buffer.size()) {
    progress("Copying the store", static_cast<double>(done) / static_cast<double>(size));
    const auto bytes =
        static_cast<std::streamsize>(std::min<uintmax_t>(buffer.size(), size - done));
    if (!source.read(buffer.data(), bytes)) throw Error("cannot read {}", from.string());
    copy.write(buffer.data(), bytes);
  }
  if (!copy.flush()) throw Error("cannot write {}: {}", to.string(), std::strerror(errno));
}

void copy_files(Store& store, const fs::path& directory, const Progress& progress) {
  // Only a Writer changes the files.
  const Writer turn(store, 0, progress);
  const fs::path file = fs::path(store.directory()) / kDatabaseName;
  // Never closed: closing any descriptor of the file would release DuckDB's lock on it.
  static std::map<fs::path, std::ifstream> kept_open;
  std::ifstream& database = kept_open.try_emplace(file, file, std::ios::binary).first->second;
  database.clear();
  database.seekg(0);
  copy_in_steps(database, file, directory / file.filename(), progress);
  const fs::path log_file = file.string() + ".wal";
  if (std::ifstream log(log_file, std::ios::binary); log) {
    copy_in_steps(log, log_file, directory / log_file.filename(), progress);
  }
}

}  // namespace

int64_t back_up(Store& store, const std::string& directory, const Progress& progress) {
  if (!fs::exists(fs::path(store.directory()) / kDatabaseName)) {
    throw Error("there is no store in {}", store.directory());
  }
  if (fs::exists(directory) && !(fs::is_directory(directory) && fs::is_empty(directory))) {
    throw Error("{} is in the way; back up to a new or empty directory", directory);
  }
  make_private_directory(directory);
  const TemporaryDirectory draft("unfinished-", directory);
  copy_files(store, draft.path(), progress);
  {
    // This proves that the copy opens, and folds its log into the one file.
    const auto copy = Store::try_open(draft.path(), Access::write);
    Writer(*copy, 0, progress).connection().execute("COMMIT; CHECKPOINT");
  }
  const fs::path file = fs::path(directory) / kDatabaseName;
  flush_to_disk(fs::path(draft.path()) / kDatabaseName);
  fs::rename(fs::path(draft.path()) / kDatabaseName, file);
  flush_to_disk(directory);
  return static_cast<int64_t>(fs::file_size(file));
}

}  // namespace slotwise::store
