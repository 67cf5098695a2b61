package dev.offload.internal.runtime.codec.bytes;

import dev.offload.internal.recovery.Payload;

/**
 * A value that goes into a key.
 *
 * @param bytes what travels
 * @param identity what is hashed: equal for equal values in every JVM, whatever order their sets and maps have there
 */
public record Keyed(Payload bytes, Payload identity) {}
