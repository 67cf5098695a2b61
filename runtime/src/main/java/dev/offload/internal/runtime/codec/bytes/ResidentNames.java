package dev.offload.internal.runtime.codec.bytes;

import dev.offload.Resident;

/** Turns residents into names and back, for the one value that may hold them: the checkpoint of {@code main}. */
public interface ResidentNames {
    String nameOf(Resident<?> resident);

    Resident<?> residentNamed(String name);
}
