package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.bytesOf;
import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.collect.ImmutableList;
import dev.offload.Input;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Samples.Hooked;
import dev.offload.internal.runtime.codec.Samples.Node;
import dev.offload.internal.runtime.codec.Samples.Pair;
import dev.offload.internal.runtime.codec.Samples.Shot;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import dev.offload.internal.runtime.codec.bytes.Plain;
import java.io.ByteArrayInputStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.SequenceInputStream;
import java.io.Serializable;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BadValuesTest {
    private final Codec codec = newCodec();

    @AfterEach
    void theCodecStillWorks() {
        Object value = new Pair<>(new Shot(1), new Hooked("x"));
        assertThat(bytesOf(codec.encode(value))).isEqualTo(bytesOf(newCodec().encode(value)));
        assertThat(codec.decode(codec.encode(value))).isEqualTo(value);
    }

    @Test
    void theInnermostTypeAndItsFieldAreNamed() {
        assertThat(encodingError(new Pair<>(1, new Node("n", List.of(new Thread(() -> {}))))))
                .startsWith(
                        "a java.lang.Thread (in field link of " + Node.class.getName() + ") cannot be serialized: ");
    }

    @Test
    void aSocketIsRefusedInsideJavaSerializationToo() throws IOException {
        try (Socket unconnected = new Socket()) {
            assertThat(encodingError(new Hooked(unconnected)))
                    .startsWith("a java.net.Socket (in field content of " + Hooked.class.getName()
                            + ") cannot be serialized: ");
        }
    }

    @Test
    void anInputInsideAValueGetsAdvice() {
        assertThat(encodingError(List.of(Input.of(1)))).contains("as an argument itself", "Input.all");
        assertThat(encodingError(new Hooked(Input.of(1)))).contains("Input.all");
    }

    @Test
    void aCycleThatStartsAtAReplacedObjectIsRefusedUnlessAFieldClosesIt() {
        Node node = new Node("n", null);
        Object replaced = ImmutableList.of(node, 1);
        node.link = replaced;
        List<?> copy = (List<?>) codec.decode(codec.encode(replaced));
        assertThat(((Node) copy.get(0)).link).isSameAs(copy);
        node.link = List.of(replaced);
        assertThat(encodingError(replaced)).contains("ImmutableList", "cycle");
    }

    @SuppressWarnings("ExternalizableWithoutPublicNoArgConstructor")
    private static final class Unconstructible implements Externalizable {
        private Unconstructible() {}

        @Override
        public void writeExternal(ObjectOutput out) {}

        @Override
        public void readExternal(ObjectInput in) {}
    }

    @Test
    void aMissingConstructorIsFoundByTheSender() {
        assertThat(encodingError(new Unconstructible()))
                .contains("constructor without arguments in " + Unconstructible.class.getName());
    }

    private static final class Unreadable implements Serializable {
        private void readObject(ObjectInputStream in) throws IOException {
            throw new IOException("no licence\n" + "detail\n".repeat(1000));
        }
    }

    @Test
    void aThrowingReadObjectIsNamed() {
        assertThat(decodingError(codec.encode(new Hooked(new Unreadable()))))
                .isEqualTo("a " + Unreadable.class.getName() + " (in field content of " + Hooked.class.getName()
                        + ") cannot be deserialized: java.io.IOException: no licence");
    }

    @Test
    void anUnknownClassIsNamed() {
        assertThat(decodingError(renamed(new Shot(1), "Samples", "Missing")))
                .contains("Missing$Shot", "not on the class path");
        assertThat(decodingError(renamed(new Hooked(1), "Samples", "Missing")))
                .contains("Missing$Hooked", "not on the class path");
    }

    private record OldPoint(int x, int y) {}

    record NewPoint(int x, int z) {}

    @Test
    void aChangedClassIsNotMisread() {
        assertThat(decodingError(renamed(new OldPoint(1, 2), "Old", "New")))
                .contains("fields of its class have changed");
    }

    @Test
    void tooFewOrTooManyBytesAreRefused() {
        byte[] bytes = bytesOf(codec.encode(List.of(new Hooked(new long[3]), "text")));
        for (int length = 0; length < bytes.length; length++) {
            assertThat(decodingError(Payload.of(Arrays.copyOf(bytes, length)))).contains("cannot be deserialized");
        }
        assertThat(decodingError(Payload.of(Arrays.copyOf(bytes, bytes.length + 1))))
                .contains("after its end");
    }

    @Test
    void runningOutOfMemoryIsAnOrdinaryFailure() {
        byte[] longestLongArray = {(byte) Plain.LONGS.tag, -1, -1, -1, -1, 7};
        assertThat(decodingError(Payload.of(longestLongArray))).contains("long[]", "OutOfMemoryError");
    }

    @Test
    void whatTheStreamThrowsComesOutUnchanged() {
        byte[] bytes = bytesOf(codec.encode(new Node("n", new Hooked(new double[4]))));
        Error stop = new OutOfMemoryError("from the stream");
        InputStream stopping = new InputStream() {
            @Override
            public int read() {
                throw stop;
            }

            @Override
            public int read(byte[] target, int offset, int length) {
                throw stop;
            }
        };
        for (int length = 0; length <= bytes.length; length++) {
            InputStream in = new SequenceInputStream(new ByteArrayInputStream(bytes, 0, length), stopping);
            assertThatThrownBy(() -> codec.decode(in)).isSameAs(stop);
        }
    }

    private Payload renamed(Object value, String from, String to) {
        return Payload.of(new String(bytesOf(codec.encode(value)), ISO_8859_1)
                .replace(from, to)
                .getBytes(ISO_8859_1));
    }

    private String encodingError(Object value) {
        return shortMessage(catchThrowableOfType(CodecException.class, () -> codec.encode(value)));
    }

    private String decodingError(Payload payload) {
        return shortMessage(catchThrowableOfType(CodecException.class, () -> codec.decode(payload)));
    }

    private static String shortMessage(CodecException failure) {
        assertThat(failure.getMessage()).hasLineCount(1).hasSizeLessThan(400);
        return failure.getMessage();
    }
}
