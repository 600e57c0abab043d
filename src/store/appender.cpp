#include "store/appender.h"

#include <stdexcept>
#include <utility>

namespace slotwise::store {

Appender::Appender(Connection& connection, const std::string& table, InsertQueue* queue)
    : connection_(connection),
      queue_(queue),
      filling_(std::make_unique<RowChunk>(std::make_shared<TableLayout>(connection, table))) {}

Appender& Appender::add_value(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return add(std::string_view(*text));
  if (const auto* time = std::get_if<Time>(&value)) return add(time->micros);
  if (const auto* flag = std::get_if<bool>(&value)) return add(*flag);
  return is_null(value) ? add(std::string_view()) : add(std::get<int64_t>(value));
}

[[gnu::flatten]] Appender& Appender::add_values(const Row& values) {
  for (const Value& value : values) add_value(value);
  return *this;
}

void Appender::end_row() {
  if (std::exchange(column_, 0) != filling_->table().size()) {
    throw std::logic_error("a row lacks a column");
  }
  filling_->end_row();
  if (filling_->is_full()) finish();
}

void Appender::finish() {
  if (filling_->rows() == 0) return;
  if (queue_ != nullptr) {
    filling_ = queue_->exchange(std::move(filling_));
  } else {
    insert_chunks(connection_, {&filling_, 1});
    filling_->clear();
  }
}

}  // namespace slotwise::store
