#include "store/appender.h"

#include <stdexcept>
#include <utility>

namespace slotwise::store {

Appender::Appender(Connection& connection, std::string table, Pace pace)
    : connection_(connection),
      table_(std::move(table)),
      pace_(pace),
      types_(connection, table_),
      filling_(std::make_unique<RowChunk>(types_)) {}

Appender::~Appender() {
  if (inserting_.valid()) inserting_.wait();
}

Appender& Appender::add_value(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return add(std::string_view(*text));
  if (const auto* time = std::get_if<Time>(&value)) return add(time->micros);
  if (const auto* flag = std::get_if<bool>(&value)) return add(*flag);
  return is_null(value) ? add(std::string_view()) : add(std::get<int64_t>(value));
}

void Appender::end_row() {
  if (std::exchange(column_, 0) != types_.size()) throw std::logic_error("a row lacks a column");
  filling_->end_row();
  if (filling_->is_full()) send();
}

void Appender::send() {
  std::unique_lock lock(mutex_);
  waiting_.push_back(std::move(filling_));
  if (!spare_.empty()) {
    filling_ = std::move(spare_.back());
    spare_.pop_back();
  }
  const bool was_inserting = std::exchange(is_inserting_, true);
  lock.unlock();
  if (!was_inserting) {
    wait();
    inserting_ = std::async(pace_ == kInStep ? std::launch::deferred : std::launch::async,
                            [this] { insert_waiting(); });
  }
  filling_ ? filling_->clear() : void(filling_ = std::make_unique<RowChunk>(types_));
  if (pace_ == kInStep) wait();
}

// The further DuckDB falls behind, the more chunks share the cost of a statement.
void Appender::insert_waiting() {
  for (RowChunks lot;;) {
    {
      const std::scoped_lock lock(mutex_);
      for (auto& used : lot) spare_.push_back(std::move(used));
      lot = std::exchange(waiting_, {});
      is_inserting_ = !lot.empty();
    }
    if (lot.empty()) return;
    insert_chunks(connection_, table_, types_, lot);
  }
}

void Appender::wait() {
  if (inserting_.valid()) inserting_.get();
}

void Appender::finish() {
  if (filling_->rows() > 0) send();
  wait();
}

}  // namespace slotwise::store
