# Compiles sql/, data/ and the built dashboard into the binary. src/base/resources.h reads them.
file(GLOB_RECURSE resource_names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} sql/* data/*)
list(TRANSFORM resource_names PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE resource_files)

file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS web/*)
if(web_sources)
  set(web_names web/index.html web/app.js web/app.css web/icon.svg web/inter.woff2)
  list(TRANSFORM web_names PREPEND ${PROJECT_BINARY_DIR}/ OUTPUT_VARIABLE web_files)
  add_custom_command(
    OUTPUT ${web_files}
    COMMAND npm run --silent build -- --outDir ${PROJECT_BINARY_DIR}/web --logLevel warn
    DEPENDS ${web_sources} package-lock.json
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Building the dashboard")
  list(APPEND resource_names ${web_names})
  list(APPEND resource_files ${web_files})
endif()

set(arrays "")
set(entries "")
foreach(name file IN ZIP_LISTS resource_names resource_files)
  string(MAKE_C_IDENTIFIER ${name} symbol)
  string(APPEND arrays "const unsigned char ${symbol}[] = {\n#embed \"${file}\"\n};\n")
  string(APPEND entries
    "  {\"${name}\", {reinterpret_cast<const char*>(${symbol}), sizeof ${symbol}}},\n")
endforeach()
file(CONFIGURE OUTPUT resources.cpp CONTENT [[
#include "base/resources.h"
namespace {
@arrays@
const slotwise::Resource resources[] = {
@entries@};
}
std::span<const slotwise::Resource> slotwise::all_resources() { return resources; }
]] @ONLY)

add_library(resources STATIC ${PROJECT_BINARY_DIR}/resources.cpp)
target_include_directories(resources PRIVATE src)
set_target_properties(resources PROPERTIES CXX_COMPILER_LAUNCHER "")
set_source_files_properties(${PROJECT_BINARY_DIR}/resources.cpp PROPERTIES
  OBJECT_DEPENDS "${resource_files}")
