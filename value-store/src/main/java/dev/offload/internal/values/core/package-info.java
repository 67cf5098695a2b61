/**
 * A store's logic. It has no thread, socket or clock: its steps run on the callers' threads and on a given executor,
 * and it reaches other stores through {@code Peers}. No lock is held across a copy, a wait or a hook.
 */
package dev.offload.internal.values.core;
