#include "ingest/input_file.h"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "ingest/input_limits.h"

namespace slotwise::ingest {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_unreadable(std::string_view name) {
  throw Error("cannot read {}: {}", name, std::strerror(errno));
}

OpenFile create_in(const TemporaryDirectory& directory) {
  OpenFile file(std::fopen((directory.path() + "/input").c_str(), "w+b"), std::fclose);
  if (!file) throw Error("cannot write in {}: {}", directory.path(), std::strerror(errno));
  return file;
}

InputFile copy_of_stream(const std::string& name, const std::string& path) {
  ByteStream bytes({name, path});
  const auto directory = std::make_shared<TemporaryDirectory>("slotwise-import");
  bytes.copy_rest(create_in(*directory).get());
  return {name, directory->path() + "/input", directory};
}

// What people keep beside their exports.
bool is_companion(const fs::path& path) {
  constexpr std::array<std::string_view, 7> kEndings{".md",  ".sql", ".sh",  ".py",
                                                     ".log", ".crc", ".toml"};
  const std::string stem = to_upper(path.stem().string());
  return stem == "README" || stem == "_SUCCESS" ||
         std::ranges::contains(kEndings, to_lower(path.extension().string()));
}

void add_folder(const std::string& folder, std::vector<InputFile>& files,
                std::vector<std::string>& skipped) {
  std::vector<fs::path> found;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      found.push_back(entry->path());
    }
  }
  std::ranges::sort(found);
  const size_t before = files.size();
  for (const fs::path& path : found) {
    if (is_companion(path)) {
      skipped.push_back(path.filename());
    } else {
      files.push_back({path, path});
    }
  }
  if (files.size() == before) throw Error("the folder {} holds no file to import", folder);
}

}  // namespace

std::vector<InputFile> list_input_files(const std::vector<std::string>& paths,
                                        std::vector<std::string>& notes) try {
  std::vector<InputFile> files;
  std::vector<std::string> skipped;
  for (const std::string& path : paths) {
    if (path == "-") {
      files.push_back(copy_of_stream("standard input", path));
    } else if (fs::is_directory(path)) {
      add_folder(path, files, skipped);
    } else if (fs::is_regular_file(path)) {
      files.push_back({path, path});
    } else {
      files.push_back(copy_of_stream(path, path));
    }
  }
  if (!skipped.empty()) notes.push_back("Skipped, as not exports: " + name_some(skipped) + ".");
  return files;
} catch (const fs::filesystem_error& failure) {
  throw Error("cannot read {}: {}", failure.path1().string(), failure.code().message());
}

OpenFile open_file(const InputFile& file) {
  OpenFile opened(std::fopen(file.path.c_str(), "rb"), std::fclose);
  if (!opened) refuse_unreadable(file.name);
  return opened;
}

OpenFile temporary_file() { return create_in(TemporaryDirectory("slotwise-import")); }

void append_to(std::FILE* temporary, std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), temporary) != bytes.size() ||
      std::fflush(temporary) != 0) {
    throw Error("cannot write a temporary file: {}. Set TMPDIR to a folder with room",
                std::strerror(errno));
  }
}

std::string descriptor_path(std::FILE* file) { return fmt::format("/dev/fd/{}", fileno(file)); }

ByteStream::ByteStream(const InputFile& file)
    : name_(file.name),
      file_(file.path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(file.path.c_str(), "rb"),
            gzclose) {
  if (!file_) refuse_unreadable(name_);
  gzbuffer(file_.get(), kMebibyte / 8);
  std::error_code unknown_size;
  size_ = static_cast<double>(fs::file_size(file.path, unknown_size));
}

bool ByteStream::read(std::string& bytes, size_t count) {
  const size_t before = bytes.size();
  bytes.resize_and_overwrite(before + count, [&](char* data, size_t) {
    return before + std::max(0, gzread(file_.get(), data + before, count));
  });
  int failure = Z_OK;
  gzerror(file_.get(), &failure);
  if (failure == Z_ERRNO) refuse_unreadable(name_);
  if (failure != Z_OK) {
    throw Error("{}: the gzip data is {}. Download the file again", name_,
                failure == Z_BUF_ERROR ? "cut off" : "damaged");
  }
  return bytes.size() > before;
}

void ByteStream::copy_rest(std::FILE* temporary) {
  for (std::string bytes; read(bytes, kMebibyte); bytes.clear()) append_to(temporary, bytes);
}

bool ByteStream::is_packed() const { return gzdirect(file_.get()) == 0; }

double ByteStream::fraction_read() const {
  return std::min(1.0, static_cast<double>(gzoffset(file_.get())) / std::max(1.0, size_));
}

}  // namespace slotwise::ingest
