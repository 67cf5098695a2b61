/**
 * Keeps the wanted number of ranks alive on nodes that can be trusted: starts, replaces, moves and dismisses them. The
 * host's loop owns it.
 */
package dev.offload.internal.recovery.pool;
