package dev.offload.internal.runtime.data;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.submission.ResidentVersion;
import org.jspecify.annotations.Nullable;

/**
 * Where the host has a version's bytes.
 *
 * @param onHeap null if they must be read from the stored copy
 */
public record VersionBytes(
        ResidentVersion version, @Nullable Payload onHeap) {}
