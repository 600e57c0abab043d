#include "store/hour_piles.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/temporary_directory.h"

namespace slotwise::store {

void HourPiles::add(Second time, std::string_view record, size_t weight) {
  if (std::max(weight_in_memory_, pages_used_ * kPageBytes) >= most_weight_) spill();
  Piece& piece = in_memory_[floor_to(time, kHour)];
  while (!record.empty()) {
    const size_t used = piece.size % kPageBytes;
    if (used == 0) {
      if (pages_used_ == pages_.size()) pages_.push_back(std::make_unique_for_overwrite<Page>());
      piece.next = piece.pages.emplace_back(pages_[pages_used_++].get())->data();
    }
    const size_t copied = std::min(record.size(), kPageBytes - used);
    // Not memcpy, for which GCC would put a slow instruction.
    std::memmove(piece.next, record.data(), copied);
    // Rows in no order would wait for memory at each pile's next record.
    for (const size_t ahead : {64, 128, 192}) {
      __builtin_prefetch(piece.next + std::min(copied + ahead, kPageBytes - used), 1);
    }
    piece.next += copied;
    record.remove_prefix(copied);
    piece.size += copied;
  }
  piece.weight += weight;
  weight_in_memory_ += weight;
  weight_added_ += weight;
}

void HourPiles::spill() {
  // Each file is given back once it has been read, while the store grows. Their number stays small.
  if (file_size_ >= bytes_spilled_ / 16) {
    using std::ios;
    file_ =
        std::make_shared<std::fstream>(TemporaryDirectory("waiting", directory_).path() + "/jobs",
                                       ios::in | ios::out | ios::trunc | ios::binary);
    file_size_ = 0;
  }
  constexpr size_t kBytesWrittenAtOnce = size_t{1} << 18;
  std::string bytes;
  for (const auto& [hour, piece] : in_memory_) {
    read(piece, bytes);
    pieces_.emplace(hour, Piece{piece.weight, piece.size, nullptr, {}, file_, file_size_});
    bytes_spilled_ += static_cast<std::streamoff>(piece.size);
    file_size_ += static_cast<std::streamoff>(piece.size);
    if (bytes.size() < kBytesWrittenAtOnce) continue;
    file_->write(bytes.data(), std::ssize(bytes));
    bytes.clear();
  }
  file_->write(bytes.data(), std::ssize(bytes)).flush();
  check(*file_, "write");
  in_memory_.clear();
  pages_used_ = 0;
  weight_in_memory_ = 0;
}

void HourPiles::take(std::string& records, double share) {
  for (auto& [hour, piece] : in_memory_) pieces_.emplace(hour, std::move(piece));
  in_memory_.clear();
  size_t weight = 0;
  for (Second last_hour = 0; !pieces_.empty(); pieces_.erase(pieces_.begin())) {
    const auto& [hour, piece] = *pieces_.begin();
    // The pieces of an hour tell of the same jobs, so they are parted only at twice the most.
    const double most =
        static_cast<double>(most_weight_) * (hour == std::exchange(last_hour, hour) ? 2 : share);
    if (static_cast<double>(weight) > most) break;
    weight += piece.weight;
    read(piece, records);
  }
  weight_taken_ += weight;
}

void HourPiles::read(const Piece& piece, std::string& records) {
  const size_t before = records.size();
  for (const Page* page : piece.pages) {
    records.append(page->data(), std::min(kPageBytes, before + piece.size - records.size()));
  }
  if (!piece.file) return;
  records.resize_and_overwrite(before + piece.size, [&](char* bytes, size_t size) {
    piece.file->seekg(piece.offset).read(bytes + before, static_cast<std::streamsize>(piece.size));
    return size;
  });
  check(*piece.file, "read");
}

void HourPiles::check(const std::fstream& file, std::string_view action) const {
  if (file) return;
  throw Error("cannot {} a temporary file in {}: {}", action, directory_, std::strerror(errno));
}

double HourPiles::fraction_taken() const {
  return static_cast<double>(weight_taken_) /
         static_cast<double>(std::max<size_t>(1, weight_added_));
}

}  // namespace slotwise::store
