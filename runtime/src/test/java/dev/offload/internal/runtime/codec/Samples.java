package dev.offload.internal.runtime.codec;

import dev.offload.internal.recovery.Payload;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Objects;

/** Types and helpers that several tests of the codec share. */
public final class Samples {
    private Samples() {}

    static Codec newCodec() {
        return new Codec(Samples.class.getClassLoader());
    }

    /** Decodes with another codec, as a rank would. */
    @SuppressWarnings("unchecked")
    public static <T> T copy(T value) {
        return (T) newCodec().decode(newCodec().encode(value));
    }

    static byte[] bytesOf(Payload payload) {
        byte[] bytes = new byte[Math.toIntExact(payload.length())];
        int offset = 0;
        for (byte[] chunk : payload.chunks()) {
            System.arraycopy(chunk, 0, bytes, offset, chunk.length);
            offset += chunk.length;
        }
        return bytes;
    }

    enum Colour {
        RED,
        GREEN,
        BLUE {
            @Override
            public String toString() {
                return "blue";
            }
        }
    }

    record Pair<A, B>(A first, B second) {}

    /** Not serializable, and without a constructor that takes no arguments. */
    public static final class Shot {
        private final int number;

        public Shot(int number) {
            this.number = number;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Shot shot && number == shot.number;
        }

        @Override
        public int hashCode() {
            return number;
        }
    }

    /** Hashed by identity. */
    public static final class Node {
        final String name;
        public Object link;

        public Node(String name, Object link) {
            this.name = name;
            this.link = link;
        }
    }

    /** Goes through Java serialization. */
    static final class Hooked implements Serializable {
        Object content;

        Hooked(Object content) {
            this.content = content;
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Hooked hooked && Objects.equals(content, hooked.content);
        }

        @Override
        public int hashCode() {
            return Objects.hashCode(content);
        }
    }
}
