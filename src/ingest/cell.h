#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.h"

namespace simdjson::dom {
class element;
}

namespace slotwise::ingest {

// A value as its file holds it, before it is given its column's type. It owns no memory.
struct Cell {
  enum class Kind : uint8_t { null, boolean, integer, real, time, text, json };

  Kind kind = Kind::null;
  union {
    int64_t integer = 0;  // also a boolean, and a time in microseconds
    double real;
    const simdjson::dom::element* json;  // an array or an object
  };
  std::string_view text;

  bool is_null() const { return kind == Kind::null; }

  static Cell of(Kind kind, int64_t integer) {
    Cell cell;
    cell.kind = kind;
    cell.integer = integer;
    return cell;
  }
  static Cell of(double real) {
    Cell cell;
    cell.kind = real == real ? Kind::real : Kind::null;  // pandas writes null as NaN
    cell.real = real;
    return cell;
  }
  static Cell of(std::string_view text) {
    Cell cell;
    cell.kind = text.empty() ? Kind::null : Kind::text;
    cell.text = text;
    return cell;
  }
};

// Its message finishes a sentence that starts with the value. Whoever knows the file, the row and
// the column adds them.
class BadValue : public Error {
 public:
  using Error::Error;
};

// The value has two readings. The rest of its file may tell which is meant.
class AmbiguousValue : public BadValue {
 public:
  using BadValue::BadValue;
};

class AmbiguousDate : public AmbiguousValue {
 public:
  using AmbiguousValue::AmbiguousValue;
};

}  // namespace slotwise::ingest
