#include "base/memory.h"

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

namespace slotwise {

void release_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void limit_spare_memory([[maybe_unused]] int mebibytes) {
#ifdef __GLIBC__
  mallopt(M_TRIM_THRESHOLD, mebibytes << 20);
  mallopt(M_TOP_PAD, (mebibytes << 20) / 32);
  // Setting either stops glibc from raising this one by itself, so it starts at its most.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}

}  // namespace slotwise
