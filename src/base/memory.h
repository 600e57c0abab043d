#pragma once

namespace slotwise {

// Hands freed memory back to the system. glibc keeps what each thread has freed, so a process
// would otherwise creep up to the sum of all its peaks.
void release_freed_memory();

// That leaves what is free at the end of each thread's heap, which may be 64 MiB. From now on it is
// a few, at the price of more page faults.
void limit_spare_memory();

}  // namespace slotwise
