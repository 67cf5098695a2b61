package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.types.Parts;

/** How the objects of a class are written. The form's class also has the method that reads them. */
interface Form {
    /** Writes the object's tag and header, and returns its parts, which the writer then writes. */
    Parts write(GraphWriter writer, Object value) throws Throwable;

    /** Whether a second occurrence of an object is written as a reference to the first. */
    default boolean isTracked() {
        return true;
    }
}
