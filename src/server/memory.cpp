#include "base/memory.h"

#include "server/parts.h"

namespace slotwise::server {

void add_memory_release(Service& service) {
  limit_spare_memory(4);
  service.every(5, "releasing memory", release_freed_memory);
}

}  // namespace slotwise::server
