#include "store/functions.h"

#include <duckdb.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "model/capacity_seconds.h"
#include "store/job_seconds.h"

namespace slotwise::store {
namespace {

using Numbers = std::vector<int64_t>;

struct Unpacker {
  const char* name;
  std::vector<duckdb_type> parameters;
  size_t width;  // numbers for each second
  void (*unpack)(const std::vector<Column>& arguments, size_t row, Numbers& numbers);
};

void unpack_job(const std::vector<Column>& arguments, size_t row, Numbers& numbers) {
  for_each_job_second(
      arguments[0].text(row), arguments[1].integer(row), [&](const JobSecond& used) {
        numbers.insert(numbers.end(), {used.second, used.slot_ms, static_cast<int64_t>(used.state),
                                       used.runnable_units.value_or(-1)});
      });
}

void unpack_capacity(const std::vector<Column>& arguments, size_t row, Numbers& numbers) {
  for (const CapacitySecond& second : unpack_capacity_seconds(arguments[0].text(row))) {
    numbers.push_back(second.second_of_minute);
    for (const auto& slots :
         {second.autoscale_current_slots, second.autoscale_max_slots, second.slots_assigned,
          second.slots_max_assigned, second.borrowed_slots, second.lent_slots}) {
      numbers.push_back(slots.value_or(-1));
    }
  }
}

// Gives a list vector `count` elements, and returns the vector that holds them.
duckdb_vector resize_list(duckdb_vector list, size_t count) {
  duckdb_list_vector_reserve(list, count);
  duckdb_list_vector_set_size(list, count);
  return duckdb_list_vector_get_child(list);
}

void run(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
  const auto& unpacker = *static_cast<const Unpacker*>(duckdb_scalar_function_get_extra_info(info));
  const size_t rows = duckdb_data_chunk_get_size(input);
  std::vector<Column> arguments(unpacker.parameters.size());
  for (size_t index = 0; index < arguments.size(); ++index) {
    arguments[index].load(duckdb_data_chunk_get_vector(input, index), rows);
  }

  Numbers numbers;
  auto* lists = static_cast<duckdb_list_entry*>(duckdb_vector_get_data(output));
  for (size_t row = 0; row < rows; ++row) {
    const size_t first = numbers.size() / unpacker.width;
    unpacker.unpack(arguments, row, numbers);
    lists[row] = {first, numbers.size() / unpacker.width - first};
  }

  const size_t second_count = numbers.size() / unpacker.width;
  duckdb_vector seconds = resize_list(output, second_count);
  auto* entries = static_cast<duckdb_list_entry*>(duckdb_vector_get_data(seconds));
  for (size_t index = 0; index < second_count; ++index) {
    entries[index] = {index * unpacker.width, unpacker.width};
  }
  std::ranges::copy(
      numbers, static_cast<int64_t*>(duckdb_vector_get_data(resize_list(seconds, numbers.size()))));
}

void register_function(Connection& connection, Unpacker& unpacker) {
  duckdb_scalar_function function = duckdb_create_scalar_function();
  duckdb_scalar_function_set_name(function, unpacker.name);
  std::vector<duckdb_logical_type> types;
  for (const duckdb_type parameter : unpacker.parameters) {
    types.push_back(duckdb_create_logical_type(parameter));
    duckdb_scalar_function_add_parameter(function, types.back());
  }
  types.push_back(duckdb_create_logical_type(DUCKDB_TYPE_BIGINT));
  types.push_back(duckdb_create_list_type(types.back()));
  types.push_back(duckdb_create_list_type(types.back()));
  duckdb_scalar_function_set_return_type(function, types.back());
  duckdb_scalar_function_set_extra_info(function, &unpacker, nullptr);
  duckdb_scalar_function_set_function(function, run);
  const duckdb_state outcome = duckdb_register_scalar_function(
      static_cast<duckdb_connection>(connection.handle()), function);
  for (duckdb_logical_type& type : types) duckdb_destroy_logical_type(&type);
  duckdb_destroy_scalar_function(&function);
  if (outcome == DuckDBError) throw std::logic_error("cannot register a SQL function");
}

}  // namespace

void register_functions(Connection& connection) {
  static std::vector<Unpacker> unpackers{
      {"job_seconds", {DUCKDB_TYPE_BLOB, DUCKDB_TYPE_BIGINT}, 4, unpack_job},
      {"capacity_seconds", {DUCKDB_TYPE_BLOB}, 7, unpack_capacity},
  };
  for (Unpacker& unpacker : unpackers) register_function(connection, unpacker);
}

}  // namespace slotwise::store
