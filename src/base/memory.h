#pragma once

namespace slotwise {

// Hands freed memory back to the system. glibc keeps what each thread has freed, so a process
// would otherwise creep up to the sum of all its peaks.
void release_freed_memory();

}  // namespace slotwise
