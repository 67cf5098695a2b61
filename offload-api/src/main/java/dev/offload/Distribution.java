package dev.offload;

import dev.offload.internal.input.Patterns;
import java.io.Serializable;
import java.util.stream.IntStream;

/**
 * How an array is spread over the members of a {@link Gang}. A pattern of your own is a lambda or a record.
 *
 * <pre>{@code
 * Distribution reversed = (length, member, size) -> Distribution.block().indices(length, size - 1 - member, size);
 * }</pre>
 */
@FunctionalInterface
public interface Distribution extends Serializable {
    /** The indices that a member holds, in the order of its part. Every index must be held by at least one member. */
    IntStream indices(int length, int member, int size);

    /** The length of a member's part. */
    default int count(int length, int member, int size) {
        return (int) indices(length, member, size).count();
    }

    /** One stretch for each member, in order. The first members get one element more, if there is a remainder. */
    static Distribution block() {
        return block(1);
    }

    /** The same, in whole units such as the rows of a grid. The last unit may be short. */
    static Distribution block(int unit) {
        return new Patterns.Block(unit);
    }

    /** Blocks of this length, dealt to the members in turn. */
    static Distribution blockCyclic(int block) {
        return new Patterns.BlockCyclic(block);
    }

    /** Every member holds all of it. */
    static Distribution replicated() {
        return new Patterns.Replicated();
    }
}
