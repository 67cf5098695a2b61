package dev.offload.internal.store.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.store.JournalStorage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Numbered frames whose every byte follows from the number, so that a wrong one cannot pass. */
public final class Frames {
    record Contents(List<Integer> numbers, List<String> damage) {}

    private Frames() {}

    public static byte[] randomBytes(long seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    static byte[] frame(int number) {
        byte[] bytes = randomBytes(number, Integer.BYTES + number * 37 % 201);
        return ByteBuffer.wrap(bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(number)
                .array();
    }

    static void append(Journal journal, int from, int to) {
        for (int number = from; number < to; number++) {
            byte[] frame = frame(number);
            journal.append(frame, frame.length);
        }
    }

    static Contents read(JournalStorage store) {
        return read(store.cursor());
    }

    static Contents read(FrameCursor cursor) {
        List<Integer> numbers = new ArrayList<>();
        List<String> damage = cursor.advance(frame -> {
            int number = frame.getInt(0);
            assertThat(frame.equals(ByteBuffer.wrap(frame(number))))
                    .as("frame %d is right", number)
                    .isTrue();
            numbers.add(number);
        });
        return new Contents(numbers, damage);
    }

    static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    static Contents intact(int from, int to) {
        return new Contents(range(from, to), List.of());
    }
}
