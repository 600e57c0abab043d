#pragma once

#include <string>
#include <string_view>

namespace slotwise::ingest {

// pandas writes a nested cell as Python prints it, with no commas between an array's items.
// Text that is not such a repr gives text that is not JSON. Throws BadValue.
std::string python_repr_to_json(std::string_view repr);

}  // namespace slotwise::ingest
