#include "store/functions.h"

#include <ankerl/unordered_dense.h>
#include <duckdb.h>

#include <algorithm>
#include <array>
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
    for (const auto slots : kCapacitySecondSlots) numbers.push_back((second.*slots).value_or(-1));
  }
}

// Gives a list vector `count` elements, and returns the vector that holds them.
duckdb_vector resize_list(duckdb_vector list, size_t count) {
  duckdb_list_vector_reserve(list, count);
  duckdb_list_vector_set_size(list, count);
  return duckdb_list_vector_get_child(list);
}

std::vector<Column> arguments_of(duckdb_data_chunk input) {
  std::vector<Column> arguments(duckdb_data_chunk_get_column_count(input));
  for (size_t index = 0; index < arguments.size(); ++index) {
    arguments[index].load(duckdb_data_chunk_get_vector(input, index),
                          duckdb_data_chunk_get_size(input));
  }
  return arguments;
}

void run_unpacker(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
  const auto& unpacker = *static_cast<const Unpacker*>(duckdb_scalar_function_get_extra_info(info));
  const size_t rows = duckdb_data_chunk_get_size(input);
  const std::vector<Column> arguments = arguments_of(input);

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

// `lists` wrap the result's type that many times.
void define(Connection& connection, const char* name, std::span<const duckdb_type> parameters,
            duckdb_type result, int lists,
            const std::function<void(duckdb_scalar_function)>& complete) {
  duckdb_scalar_function function = duckdb_create_scalar_function();
  duckdb_scalar_function_set_name(function, name);
  std::vector<duckdb_logical_type> types;
  for (const duckdb_type parameter : parameters) {
    types.push_back(duckdb_create_logical_type(parameter));
    duckdb_scalar_function_add_parameter(function, types.back());
  }
  types.push_back(duckdb_create_logical_type(result));
  for (; lists > 0; --lists) types.push_back(duckdb_create_list_type(types.back()));
  duckdb_scalar_function_set_return_type(function, types.back());
  complete(function);
  const duckdb_state outcome = duckdb_register_scalar_function(
      static_cast<duckdb_connection>(connection.handle()), function);
  for (duckdb_logical_type& type : types) duckdb_destroy_logical_type(&type);
  duckdb_destroy_scalar_function(&function);
  if (outcome == DuckDBError) throw std::logic_error("cannot register a SQL function");
}

void hash_texts(duckdb_function_info /*info*/, duckdb_data_chunk input, duckdb_vector output) {
  const std::vector<Column> arguments = arguments_of(input);
  const std::span hashes(static_cast<uint64_t*>(duckdb_vector_get_data(output)),
                         duckdb_data_chunk_get_size(input));
  for (size_t row = 0; row < hashes.size(); ++row) {
    hashes[row] = ankerl::unordered_dense::hash<std::string_view>()(arguments[0].text(row));
  }
}

void run_chunk_function(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
  const size_t rows = duckdb_data_chunk_get_size(input);
  duckdb_vector_ensure_validity_writable(output);
  uint64_t* const validity = duckdb_vector_get_validity(output);
  std::fill_n(validity, (rows + 63) / 64, 0);
  const auto& function =
      *static_cast<const ChunkFunction*>(duckdb_scalar_function_get_extra_info(info));
  function(arguments_of(input), rows, [&](size_t row, std::string_view bytes) {
    duckdb_validity_set_row_valid(validity, row);
    duckdb_vector_assign_string_element_len(output, row, bytes.data(), bytes.size());
  });
}

}  // namespace

void register_functions(Connection& connection) {
  static std::vector<Unpacker> unpackers{
      {"job_seconds", {DUCKDB_TYPE_BLOB, DUCKDB_TYPE_BIGINT}, 4, unpack_job},
      {"capacity_seconds", {DUCKDB_TYPE_BLOB}, 1 + kCapacitySecondSlots.size(), unpack_capacity},
  };
  for (Unpacker& unpacker : unpackers) {
    define(connection, unpacker.name, unpacker.parameters, DUCKDB_TYPE_BIGINT, 2,
           [&](auto function) {
             duckdb_scalar_function_set_extra_info(function, &unpacker, nullptr);
             duckdb_scalar_function_set_function(function, run_unpacker);
           });
  }
}

void register_text_hash(Connection& connection) {
  define(connection, "text_hash", std::array{DUCKDB_TYPE_VARCHAR}, DUCKDB_TYPE_UBIGINT, 0,
         [](auto function) { duckdb_scalar_function_set_function(function, hash_texts); });
}

void register_chunk_function(Connection& connection, const char* name, ChunkFunction work) {
  define(connection, name, {}, DUCKDB_TYPE_BLOB, 0, [&](auto function) {
    duckdb_logical_type any = duckdb_create_logical_type(DUCKDB_TYPE_ANY);
    duckdb_scalar_function_set_varargs(function, any);
    duckdb_destroy_logical_type(&any);
    duckdb_scalar_function_set_extra_info(
        function, new ChunkFunction(std::move(work)),
        [](void* held) { delete static_cast<ChunkFunction*>(held); });
    duckdb_scalar_function_set_function(function, run_chunk_function);
    duckdb_scalar_function_set_special_handling(function);  // nulls are passed
    duckdb_scalar_function_set_volatile(function);          // it runs once, on whole chunks
  });
}

}  // namespace slotwise::store
