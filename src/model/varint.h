#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace slotwise {

// LEB128, the unit of every packed column of the store.
inline void put_varint(std::string& bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

// Small magnitudes of either sign become small numbers.
constexpr uint64_t zigzag(int64_t value) {
  return (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
}
constexpr int64_t unzigzag(uint64_t value) {
  return static_cast<int64_t>((value >> 1) ^ (0 - (value & 1)));
}

class VarintReader {
 public:
  explicit VarintReader(std::string_view bytes) : next_(bytes.begin()), end_(bytes.end()) {}

  bool done() const { return next_ == end_; }

  uint64_t bits() {
    uint64_t value = 0;
    for (int shift = 0; next_ != end_ && shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(*next_++);
      value |= static_cast<uint64_t>(byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return value;
  }

  int64_t number() { return static_cast<int64_t>(bits()); }

 private:
  std::string_view::const_iterator next_;
  std::string_view::const_iterator end_;
};

}  // namespace slotwise
