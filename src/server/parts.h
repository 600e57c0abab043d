#pragma once

#include "server/service.h"

namespace slotwise::server {

// Each adds its routes and tasks to a server, from a file of its own.
void add_alerting(Service& service);
void add_api(Service& service);
void add_memory_release(Service& service);
void add_openapi(Service& service);
void add_pages(Service& service);
void add_sync(Service& service);
void add_warm_up(Service& service);

inline void add_parts(Service& service) {
  add_alerting(service);
  add_api(service);
  add_memory_release(service);
  add_openapi(service);
  add_pages(service);
  add_sync(service);
  add_warm_up(service);
}

}  // namespace slotwise::server
