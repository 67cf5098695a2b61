/**
 * The host's loop: the one thread that owns the coordinator, the journal and the links to the ranks. It also owns all
 * state in the packages below this one. It appends to the journal, and leaves other file I/O to the data thread, so that
 * a slow disk does not keep it from a rank's death.
 */
package dev.offload.internal.runtime.loop;
