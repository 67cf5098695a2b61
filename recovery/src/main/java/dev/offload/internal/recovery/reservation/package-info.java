/** Reserves cores, memory, GPUs and named counts for wide tasks, commands and gangs, and keeps the ranks of other shapes than the pool's. */
@NullMarked
package dev.offload.internal.recovery.reservation;

import org.jspecify.annotations.NullMarked;
