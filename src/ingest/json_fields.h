#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/table.h"
#include "model/views.h"

// BigQuery's values as Slotwise keeps them, for whoever holds them as text.
namespace slotwise::ingest {

// `text` is a scalar as BigQuery spells it, or the JSON of an array or a struct, with keys in
// snake or camel case. Empty text, `[]` and a JSON null give null. Throws Error.
Value field_value(const Field& field, std::string_view text);

// Reads a Job resource of the REST API. The Job lasts for the call. Throws Error.
void visit_job_resource(std::string_view json, const std::function<void(const Job&)>& visit);

}  // namespace slotwise::ingest
