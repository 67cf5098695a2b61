package dev.offload.internal.runtime.codec.formatone;

import java.io.IOException;

/** How one kind of object is written into a {@link Graph} and read from it. */
interface Form {
    void write(Graph graph, Object value) throws IOException, ReflectiveOperationException;

    /** A form whose parts may refer back to the object must {@link Graph#announce} it before it reads them. */
    Object read(Graph graph) throws IOException, ReflectiveOperationException;

    /** Whether the graph writes a second occurrence of an object as a reference to the first. */
    default boolean isTracked() {
        return true;
    }

    /** Whether the copy exists only once its parts do, so that none of them can refer back to it. */
    default boolean isBuiltLast(Object value) {
        return false;
    }
}
