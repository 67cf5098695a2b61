package dev.offload.internal.api;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.BinaryOperator;

/** Combines leaves as a binary counter carries, so that only a logarithmic number of subtrees is held. */
public final class TreeReduction {
    private TreeReduction() {}

    public static <T> T reduce(Iterator<T> leaves, BinaryOperator<T> combine) {
        Deque<T> subtrees = new ArrayDeque<>();
        for (long count = 1; leaves.hasNext(); count++) {
            T tree = leaves.next();
            for (int carries = Long.numberOfTrailingZeros(count); carries > 0; carries--) {
                tree = combine.apply(subtrees.pop(), tree);
            }
            subtrees.push(tree);
        }
        if (subtrees.isEmpty()) {
            throw new IllegalArgumentException("there is nothing to reduce: give at least one task");
        }
        T tree = subtrees.pop();
        while (!subtrees.isEmpty()) {
            tree = combine.apply(subtrees.pop(), tree);
        }
        return tree;
    }
}
