#include "ingest/json_source.h"

#include <algorithm>
#include <array>
#include <future>

#include "base/text.h"
#include "ingest/formats.h"
#include "ingest/input_limits.h"
#include "ingest/json_rows.h"

namespace slotwise::ingest {
namespace {

// Finds where each object starts and ends, so that a file of any size is parsed a record at a time.
class RecordFinder {
 public:
  RecordFinder(std::string name, ByteStream bytes, std::string head, int64_t lines_before)
      : name_(std::move(name)),
        bytes_(std::move(bytes)),
        buffer_(std::move(head)),
        line_(lines_before + 1) {}

  // Parses the next record into `rows` and gives its size; 0 at the end.
  size_t add_next(JsonRows& rows) {
    if (!skip_to_object()) return 0;
    size_t size = 0;
    try {
      if (one_a_line_ && open_arrays_ == 0) size = try_whole_line(rows);
      if (size == 0) {
        size = object_size();
        rows.add_record(rest().substr(0, size));
        line_ += std::ranges::count(rest().substr(0, size), '\n');
      }
    } catch (const BadValue& problem) {
      refuse(fmt::format("the record {}", problem.what()));
    }
    at_ += size;
    return size;
  }

  double fraction_read() const { return bytes_.fraction_read(); }

 private:
  std::string_view rest() const { return std::string_view(buffer_).substr(at_); }

  [[noreturn]] void refuse(std::string_view problem) const {
    throw Error("{}, line {}: {}", name_, line_, problem);
  }
  [[noreturn]] void refuse_cut_off() const {
    refuse(fmt::format("the JSON stops short, so the file was cut off. Download it again. {}",
                       kExportAdvice));
  }

  bool read_more() {
    if (rest().size() > kLargestJsonRecord) {
      refuse(fmt::format(
          "the record is larger than the limit of {}. From pandas, save with to_parquet",
          readable_bytes(kLargestJsonRecord)));
    }
    buffer_.erase(0, std::exchange(at_, 0));
    return bytes_.read(buffer_, kMebibyte);
  }

  bool skip_to_object() {
    while (at_ < buffer_.size() || read_more()) {
      const char letter = buffer_[at_];
      if (letter == '{') return true;
      if (!std::string_view("[], \t\r\n").contains(letter) ||
          (letter == ']' && open_arrays_ == 0)) {
        skip_chatter();
        continue;
      }
      if (letter == '\n') ++line_;
      if (letter == ']') --open_arrays_;
      if (letter == '[' && ++open_arrays_ > kDeepestNesting) {
        refuse(fmt::format("the JSON is nested more than {} deep", kDeepestNesting));
      }
      ++at_;
    }
    if (open_arrays_ > 0) refuse_cut_off();
    return false;
  }

  void skip_chatter() {
    if (rest().size() < kMebibyte) read_more();
    const std::string_view line = rest().substr(0, rest().find_first_of("\r\n"));
    if (line.starts_with("\ufeff")) {  // where files were joined
      at_ += 3;
    } else if (is_bq_chatter(line)) {
      at_ += line.size();
    } else {
      refuse(fmt::format("'{:.40}' stands where a JSON object should. {}", line, kExportAdvice));
    }
  }

  // JSON Lines needs no search for the object's end.
  size_t try_whole_line(JsonRows& rows) {
    const size_t size = rest().find('\n');
    if (size == std::string_view::npos) return 0;
    one_a_line_ = rows.try_add_record(rest().substr(0, size));
    return one_a_line_ ? size : 0;
  }

  size_t object_size() {
    size_t depth = 0;
    bool in_text = false;
    size_t size = 0;
    do {
      for (const std::string_view bytes = rest(); size < bytes.size(); ++size) {
        const char letter = bytes[size];
        if (letter == '"') {
          in_text = !in_text;
        } else if (in_text) {
          if (letter == '\\') ++size;
          if (letter == '\n') refuse("a text is never closed, so the record is not valid JSON");
        } else if (letter == '{') {
          if (++depth > kDeepestNesting) {
            refuse(fmt::format("the JSON is nested more than {} deep", kDeepestNesting));
          }
        } else if (letter == '}' && --depth == 0) {
          return size + 1;
        }
      }
    } while (read_more());
    refuse_cut_off();
  }

  std::string name_;
  ByteStream bytes_;
  std::string buffer_;
  size_t at_ = 0;
  int64_t line_;
  size_t open_arrays_ = 0;
  bool one_a_line_ = true;
};

// One block is parsed on another thread while the one before is imported.
class JsonSource : public RowSource {
 public:
  explicit JsonSource(RecordFinder finder) : finder_(std::move(finder)) {
    fill(rows_[0], {});
    dialect_ = {.is_api_resources = rows_[0].has_api_resources(), .omits_nulls = true};
  }

  const Block* next() override {
    if (filling_.valid()) filling_.get();
    const Block& ready = rows_.at(turn_).block();
    if (ready.rows == 0) return nullptr;
    fraction_read_ = finder_.fraction_read();
    turn_ = 1 - turn_;
    filling_ =
        std::async(std::launch::async, [this, &ready] { fill(rows_.at(turn_), ready.present); });
    return &ready;
  }

  Dialect dialect() const override { return dialect_; }
  std::optional<double> fraction_read() const override { return fraction_read_; }

 private:
  void fill(JsonRows& rows, const ColumnSet& present) {
    rows.clear(present);
    for (size_t size = 0; size < kMebibyte || rows.block().rows == 0;) {
      if (rows.block().rows == 0) rows.clear(present);
      const size_t added = finder_.add_next(rows);
      if (added == 0) return;
      size += added;
    }
  }

  RecordFinder finder_;
  std::array<JsonRows, 2> rows_;
  size_t turn_ = 0;
  Dialect dialect_;
  double fraction_read_ = 0;
  std::future<void> filling_;  // last, so that it is awaited before the rest is destroyed
};

}  // namespace

std::unique_ptr<RowSource> open_json(const std::string& name, ByteStream bytes, std::string head,
                                     int64_t lines_before) {
  return std::make_unique<JsonSource>(
      RecordFinder(name, std::move(bytes), std::move(head), lines_before));
}

}  // namespace slotwise::ingest
