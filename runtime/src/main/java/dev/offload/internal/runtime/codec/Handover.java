package dev.offload.internal.runtime.codec;

import dev.offload.internal.runtime.codec.formatone.JavaInput;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;

/**
 * Marks where Java serialization hands a part back to the graph, which copies arrays in bulk, orders sets, and needs no
 * {@code Serializable}. The two share one byte stream, and a part is a {@link Start}, the graph's bytes and an
 * {@link End}. The stream links the part to its end mark only once that is written, so that a reference from within the
 * part is handed over too, and never resolves to a mark.
 *
 * <p>Only format 1 uses it. It stays in this package because the marks' class names are stored.
 */
public final class Handover {
    private Handover() {}

    public static final class Start implements Serializable {
        private static final long serialVersionUID = 1;

        /** The stream allows nested reads only while an object is open, so the mark reads what follows it. */
        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            ((JavaInput) in).readPartAndEnd();
        }
    }

    public static final class End implements Serializable {
        private static final long serialVersionUID = 1;

        public final transient Object part;

        public End(Object part) {
            this.part = part;
        }
    }
}
