/**
 * Turns arguments and results into bytes and back.
 *
 * <p>The bytes are a stored format: journals hold them, and every later release must read them. A tag or a container code may be added, but never changed or reused.
 */
package dev.offload.internal.runtime.codec;
