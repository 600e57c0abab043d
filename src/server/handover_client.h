#pragma once

#include <memory>
#include <variant>

#include "app/runner.h"
#include "server/channel.h"

namespace slotwise::server {

// Commands hand their standard input to a server in such a folder of the store.
constexpr std::string_view kSpoolPrefix = "incoming-";

// Waits until this process holds the request's store, or reaches the server that does.
std::variant<std::unique_ptr<store::Store>, Channel> reach_store(const Request& request,
                                                                 store::Access access);

// Runs a command in this process, or in the server that holds its store.
app::Outcome run_where_the_store_is(const app::Command& command, Request request);

}  // namespace slotwise::server
