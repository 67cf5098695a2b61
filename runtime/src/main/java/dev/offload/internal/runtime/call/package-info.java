/**
 * Describes a call of a task in the same way whether {@code main} or another task makes it: its name, options,
 * arguments and seed. A value belongs to the calling thread while it is built, and is immutable afterwards.
 */
package dev.offload.internal.runtime.call;
