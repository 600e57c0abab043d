#include "server/parts.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace slotwise::server {

// glibc keeps what each thread has freed, so a server would creep up to the sum of all its peaks.
void add_memory_release([[maybe_unused]] Service& service) {
#ifdef __GLIBC__
  service.every(5, "releasing memory", [] { malloc_trim(0); });
#endif
}

}  // namespace slotwise::server
