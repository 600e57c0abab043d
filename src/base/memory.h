#pragma once

namespace slotwise {

// Hands freed memory back to the system. glibc keeps what each thread has freed, so a process
// would otherwise creep up to the sum of all its peaks.
void release_freed_memory();

// That leaves what is free at the end of each thread's heap. From now on it is at most this much.
// Less means more page faults.
void limit_spare_memory(int mebibytes);

}  // namespace slotwise
