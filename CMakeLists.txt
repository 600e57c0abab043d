cmake_minimum_required(VERSION 3.30)
project(slotwise VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(LINUX)
  set(CMAKE_LINKER_TYPE MOLD)
  # Or mold returns while its child still has the program open, and running it fails.
  add_link_options(LINKER:--no-fork)
endif()
add_compile_options(-Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers)

# It copies small structs with one wide load just after narrow stores, which stalls the processor.
add_compile_options(-fno-tree-slp-vectorize)

include(cmake/dependencies.cmake)
include(cmake/resources.cmake)

# One library for each folder of src/. docs/architecture.md says which may use which.
function(slotwise_module name)
  file(GLOB sources CONFIGURE_DEPENDS src/${name}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC src)
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

slotwise_module(base resources fmt::fmt Threads::Threads)
slotwise_module(model base simdjson::simdjson)
slotwise_module(store model duckdb)
slotwise_module(sim model hwy::hwy)
slotwise_module(output model)
slotwise_module(ingest store ZLIB::ZLIB)
slotwise_module(bigquery ingest)
slotwise_module(demo sim store)
slotwise_module(analysis sim store)
slotwise_module(reports analysis)
slotwise_module(cost analysis)
slotwise_module(planner cost output)
slotwise_module(diagnose analysis)
slotwise_module(alerts cost diagnose output)
slotwise_module(app alerts bigquery cost demo diagnose ingest output planner reports)
slotwise_module(server app)
slotwise_module(cli server)
target_link_libraries(base PRIVATE cpr::cpr OpenSSL::Crypto tomlplusplus::tomlplusplus)
target_link_libraries(bigquery PRIVATE google-cloud-cpp::oauth2)
target_link_libraries(cli PRIVATE CLI11::CLI11)
target_link_libraries(server PRIVATE httplib::httplib $<$<PLATFORM_ID:Linux>:anl>)
set_source_files_properties(src/base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS SLOTWISE_VERSION="${PROJECT_VERSION}")
# These two compile a whole header-only library each, and no time is spent in them.
set_source_files_properties(src/cli/parser.cpp src/server/http.cpp PROPERTIES COMPILE_OPTIONS -Og)

add_executable(slotwise src/main.cpp)
target_link_libraries(slotwise PRIVATE cli)
include(cmake/install.cmake)

add_executable(replay_pages EXCLUDE_FROM_ALL bench/replay_pages.cpp)
target_link_libraries(replay_pages PRIVATE bigquery)

enable_testing()
file(GLOB_RECURSE unit_test_sources CONFIGURE_DEPENDS tests/unit/*.cpp)
add_executable(unit_tests EXCLUDE_FROM_ALL ${unit_test_sources})
target_link_libraries(unit_tests PRIVATE app GTest::gtest_main)
# Test bodies gain nothing from the optimiser and take three times as long to compile with it.
target_compile_options(unit_tests PRIVATE -O0)
add_test(NAME unit_tests COMMAND unit_tests)

# Built by `./dev fuzz`, with Clang.
add_executable(fuzz_parsers EXCLUDE_FROM_ALL tests/fuzz/parsers.cpp src/server/address.cpp)
target_link_libraries(fuzz_parsers PRIVATE ingest output)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)

add_executable(bench_lanes EXCLUDE_FROM_ALL bench/lanes.cpp)
target_link_libraries(bench_lanes PRIVATE sim)
