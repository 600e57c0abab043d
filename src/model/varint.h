#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace slotwise {

// LEB128, the unit of every packed column of the store. The length of a slot-ms figure is hard to
// predict, so those of up to four bytes are handled without branching on it.
static_assert(std::endian::native == std::endian::little);
constexpr uint32_t kVarintContinues = 0x80808080;

constexpr size_t kLongestVarint = 12;  // and what the last copy writes past it

// Writes into room that is known to suffice.
class VarintCursor {
 public:
  explicit VarintCursor(char* next) : next_(next) {}

  void put(uint64_t value) {
    if (value < 0x80) return void(*next_++ = static_cast<char>(value));
    for (; value >= 1 << 28; value >>= 7) *next_++ = static_cast<char>(value | 0x80);
    const int more_bytes = (std::bit_width(value | 1) - 1) / 7;
    const auto word = static_cast<uint32_t>((value & 0x7f) | (value << 1 & 0x7f00) |
                                            (value << 2 & 0x7f0000) | (value << 3 & 0x7f000000) |
                                            (kVarintContinues & ((1U << 8 * more_bytes) - 1)));
    std::memcpy(next_, &word, sizeof word);
    next_ += more_bytes + 1;
  }
  // Eight bytes, which is quicker for a large number.
  void put_word(uint64_t value) {
    std::memcpy(next_, &value, sizeof value);
    next_ += sizeof value;
  }
  void put_text(std::string_view text) {
    put(text.size());
    next_ += text.copy(next_, text.size());
  }

  const char* next() const { return next_; }

 private:
  char* next_;
};

class VarintWriter {
 public:
  VarintWriter() = default;
  explicit VarintWriter(size_t room_bytes) : room_(room_bytes, 0) {}

  // Calls fill(VarintCursor&), which keeps its place in a register from one value to the next.
  template <typename Fill>
  void write(size_t most_bytes, Fill fill) {
    VarintCursor cursor(room_for(most_bytes));
    fill(cursor);
    size_ = cursor.next() - room_.data();
  }
  void put(uint64_t value) {
    write(kLongestVarint, [&](VarintCursor& out) { out.put(value); });
  }
  void put_text(std::string_view text) {
    write(kLongestVarint + text.size(), [&](VarintCursor& out) { out.put_text(text); });
  }

  std::string_view bytes() const { return {room_.data(), size_}; }
  void clear() { size_ = 0; }

 private:
  char* room_for(size_t count) {
    if (size_ + count > room_.size()) [[unlikely]]
      room_.resize(2 * (size_ + count));
    return room_.data() + size_;
  }

  std::string room_;
  size_t size_ = 0;
};

// Small magnitudes of either sign become small numbers.
constexpr uint64_t zigzag(int64_t value) {
  return (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
}
constexpr int64_t unzigzag(uint64_t value) {
  return static_cast<int64_t>((value >> 1) ^ (0 - (value & 1)));
}

constexpr int64_t kMostPackedAmount = (int64_t{1} << 61) - 1;

// Damaged bytes may give any sum, but never a negative one or an overflow.
constexpr int64_t after_change(int64_t amount, uint64_t zigzag_change) {
  return static_cast<int64_t>(static_cast<uint64_t>(amount) + unzigzag(zigzag_change)) &
         kMostPackedAmount;
}

class VarintReader {
 public:
  explicit VarintReader(std::string_view bytes) : next_(bytes.begin()), end_(bytes.end()) {}

  bool done() const { return next_ == end_; }
  size_t bytes_left() const { return end_ - next_; }

  uint64_t bits() {
    if (!done() && static_cast<uint8_t>(*next_) < 0x80) return static_cast<uint8_t>(*next_++);
    uint32_t word = kVarintContinues;
    if (end_ - next_ >= 4) std::memcpy(&word, std::to_address(next_), sizeof word);
    if (const uint32_t ends = ~word & kVarintContinues; ends != 0) {
      next_ += std::countr_zero(ends) / 8 + 1;
      word &= ends ^ (ends - 1);
      return (word & 0x7f) | (word >> 1 & 0x3f80) | (word >> 2 & 0x1fc000) |
             (word >> 3 & 0xfe00000);
    }
    uint64_t value = 0;
    for (int shift = 0; next_ != end_ && shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(*next_++);
      value |= static_cast<uint64_t>(byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return value;
  }

  int64_t number() { return static_cast<int64_t>(bits()); }

  uint64_t word() {
    uint64_t value = 0;
    if (bytes_left() < sizeof value) return value;
    std::memcpy(&value, std::to_address(next_), sizeof value);
    next_ += sizeof value;
    return value;
  }

  std::string_view text() {
    const size_t size = bits();
    const std::string_view found = std::string_view(next_, end_).substr(0, size);
    next_ += found.size();
    return found;
  }

 private:
  std::string_view::const_iterator next_;
  std::string_view::const_iterator end_;
};

}  // namespace slotwise
