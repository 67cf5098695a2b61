package dev.offload.internal.run.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.recovery.Payload;
import java.nio.ByteBuffer;
import java.util.stream.Stream;

/** Strings in messages and journal records: a length, then UTF-8. Long ones are cut, so that every record is bounded. */
public final class Texts {
    private static final int MAX_CHARS = 16_000;

    private Texts() {}

    public static void put(ByteBuffer out, String text) {
        byte[] bytes = encode(text);
        out.putInt(bytes.length).put(bytes);
    }

    public static String get(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }

    public static Payload pack(String... texts) {
        ByteBuffer out = ByteBuffer.allocate(Stream.of(texts)
                .mapToInt(text -> Integer.BYTES + encode(text).length)
                .sum());
        Stream.of(texts).forEach(text -> put(out, text));
        return Payload.of(out.array());
    }

    /** For {@link #get} on what {@link #pack} made. */
    public static ByteBuffer unpack(Payload packed) {
        ByteBuffer in = ByteBuffer.allocate((int) packed.length());
        packed.chunks().forEach(in::put);
        return in.flip();
    }

    /** Keeps both ends: a stack trace has its root cause last. */
    private static byte[] encode(String text) {
        int half = MAX_CHARS / 2;
        String kept = text.length() <= MAX_CHARS + 3
                ? text
                : text.substring(0, half) + " … " + text.substring(text.length() - half);
        return kept.getBytes(UTF_8);
    }
}
