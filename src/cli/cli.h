#pragma once

#include <span>

namespace slotwise::cli {

int run(std::span<const char* const> words);  // gives the exit code

}  // namespace slotwise::cli
