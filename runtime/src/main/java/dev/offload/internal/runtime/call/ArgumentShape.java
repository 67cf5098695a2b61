package dev.offload.internal.runtime.call;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Texts;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Says how plain values and the results of inputs make up the arguments: an int for each, lists in prefix order. It goes into
 * keys, so the numbers are fixed.
 */
public final class ArgumentShape {
    public static final int PLAIN = -1;
    public static final int RESULT = -2;
    /** The call's first resident. Its others count down from here. */
    public static final int RESIDENT = -3;
    /** An element of a list. Its index follows, and then the list: a result, a copy or another part. */
    public static final int PART = Integer.MIN_VALUE;
    /** The task's own copy of a resident, whose number among the call's residents follows. */
    public static final int COPY = Integer.MIN_VALUE + 1;
    // Any other int is the size of a list, whose items follow.

    private ArgumentShape() {}

    /** Which of a call's inputs it reads only a part of. Null if there are none, as mostly. */
    public static @Nullable BitSet inputsReadInPart(Payload shape) {
        BitSet parts = null;
        IntBuffer kinds = (shape.chunks().size() == 1
                        ? ByteBuffer.wrap(shape.chunks().get(0))
                        : Texts.unpack(shape))
                .asIntBuffer();
        boolean inPart = false;
        for (int input = 0; kinds.hasRemaining(); ) {
            int kind = kinds.get();
            if (kind == PART || kind == COPY) {
                kinds.get();
            }
            if (kind == RESULT && inPart) {
                parts = parts != null ? parts : new BitSet();
                parts.set(input);
            }
            input += kind == RESULT ? 1 : 0;
            inPart = kind == PART;
        }
        return parts;
    }
}
