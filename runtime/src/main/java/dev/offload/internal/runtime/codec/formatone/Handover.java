package dev.offload.internal.runtime.codec.formatone;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Map;

/**
 * Marks where Java serialization hands a part back to the graph, which copies arrays in bulk, orders sets, and needs no
 * {@code Serializable}. The two share one byte stream, and a part is a {@link Start}, the graph's bytes and an
 * {@link End}. The stream links the part to its end mark only once that is written, so that a reference from within the
 * part is handed over too, and never resolves to a mark.
 */
final class Handover {
    private static final String STORED_PREFIX = "dev.offload.internal.runtime.codec.Handover$";

    /** The names that the marks have in a stream. */
    static final Map<Class<?>, String> STORED_NAMES = Map.of(
            Start.class, STORED_PREFIX + "Start",
            End.class, STORED_PREFIX + "End");

    private Handover() {}

    static final class Start implements Serializable {
        private static final long serialVersionUID = 1;

        /** The stream allows nested reads only while an object is open, so the mark reads what follows it. */
        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            ((JavaInput) in).readPartAndEnd();
        }
    }

    static final class End implements Serializable {
        private static final long serialVersionUID = 1;

        final transient Object part;

        End(Object part) {
            this.part = part;
        }
    }
}
