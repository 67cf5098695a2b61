/**
 * How the host's loop starts, signals and ends its ranks, whether they are processes or threads. The loop is the only
 * caller, and news from other threads reaches it through a queue.
 */
package dev.offload.internal.runtime.pool;
