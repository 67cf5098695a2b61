package dev.offload.internal.input;

import dev.offload.Distribution;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The built-in distributions. Their fields are part of the keys of calls. */
public final class Patterns {
    private Patterns() {}

    public record Block(int unit) implements Distribution {
        public Block {
            requirePositive(unit);
        }

        @Override
        public IntStream indices(int length, int member, int size) {
            return IntStream.range(startOf(length, member, size), startOf(length, member + 1, size));
        }

        private int startOf(int length, int member, int size) {
            long units = ((long) length + unit - 1) / unit;
            return (int) Math.min(length, (units / size * member + Math.min(member, units % size)) * unit);
        }
    }

    public record BlockCyclic(int block) implements Distribution {
        public BlockCyclic {
            requirePositive(block);
        }

        @Override
        public IntStream indices(int length, int member, int size) {
            return LongStream.iterate(
                            (long) member * block, start -> start < length, start -> start + (long) size * block)
                    .flatMap(start -> LongStream.range(start, Math.min(length, start + block)))
                    .mapToInt(index -> (int) index);
        }
    }

    public record Replicated() implements Distribution {
        @Override
        public IntStream indices(int length, int member, int size) {
            return IntStream.range(0, length);
        }
    }

    private static void requirePositive(int elements) {
        if (elements < 1) {
            throw new IllegalArgumentException("a block must have 1 or more elements, not " + elements);
        }
    }
}
