#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/temporary_directory.h"

struct gzFile_s;

namespace slotwise::ingest {

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// A file that can be read any number of times.
struct InputFile {
  std::string name;  // for messages
  std::string path;
  std::shared_ptr<TemporaryDirectory> copy;  // holds what came from standard input or a pipe
};

// The files under each path, in order of name. `-` is standard input.
std::vector<InputFile> list_input_files(const std::vector<std::string>& paths,
                                        std::vector<std::string>& notes);

OpenFile open_file(const InputFile& file);
OpenFile temporary_file();  // it has no name, so nothing is left if the process is killed
void append_to(std::FILE* temporary, std::string_view bytes);
// A path to an open file. DuckDB would take brackets and stars in a real name for a pattern.
std::string descriptor_path(std::FILE* file);

// A file's bytes, unpacked if it is gzip. Throws Error where the packing is cut off or damaged.
class ByteStream {
 public:
  explicit ByteStream(const InputFile& file);

  // Appends up to `count` bytes; false at the end.
  bool read(std::string& bytes, size_t count);
  void copy_rest(std::FILE* temporary);
  bool is_packed() const;
  double fraction_read() const;

 private:
  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  double size_ = 0;
};

}  // namespace slotwise::ingest
