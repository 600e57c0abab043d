#pragma once

#include <memory>
#include <string_view>

#include "ingest/block.h"

namespace slotwise::ingest {

// Makes a Block from JSON objects. One may be a row of a view, a resource of BigQuery's APIs, a
// page of such resources or a whole table from pandas.
class JsonRows {
 public:
  JsonRows();
  ~JsonRows();

  void add_record(std::string_view json);      // throws BadValue
  bool try_add_record(std::string_view json);  // false if it is not one JSON object
  void clear(const ColumnSet& present);

  const Block& block() const;
  bool has_api_resources() const;

 private:
  class Builder;
  std::unique_ptr<Builder> builder_;
};

}  // namespace slotwise::ingest
