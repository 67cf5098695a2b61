package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.copy;
import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.InputFile;
import dev.offload.ValueCodec;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Samples.Colour;
import dev.offload.internal.runtime.codec.Samples.Hooked;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import dev.offload.internal.runtime.codec.bytes.NameListener;
import dev.offload.internal.runtime.codec.bytes.PayloadStream;
import dev.offload.samples.Connection;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserCodecTest {
    @TempDir
    Path folder;

    @Test
    void aCodecServesItsTypeAndSubtypesAndKeepsWhatIsShared() {
        Connection connection = new Connection(Path.of("db")) {};
        List<Connection> copy = copy(List.of(connection, connection));
        assertThat(copy.get(0).database).isEqualTo(Path.of("db"));
        assertThat(copy.get(1)).isSameAs(copy.get(0));
    }

    @Test
    void aRefusalSaysHowToRegisterOne() {
        assertThatThrownBy(() -> copy(Thread.currentThread()))
                .hasMessageContaining("META-INF/services/" + ValueCodec.class.getName());
    }

    /** A second codec for the same type. */
    public static final class Rival implements ValueCodec<Connection, Object> {
        @Override
        public Class<Connection> type() {
            return Connection.class;
        }

        @Override
        public Object encode(Connection connection) {
            return "";
        }

        @Override
        public Connection decode(Object encoded) {
            throw new UnsupportedOperationException();
        }
    }

    @Test
    void mistakesInTheRegistrationAreNamed() throws IOException {
        Connection connection = new Connection(Path.of("db"));
        try (URLClassLoader loader = loaderThatNames(folder, Rival.class.getName())) {
            assertThatThrownBy(() -> new Codec(loader).encode(connection))
                    .hasMessageContainingAll(Rival.class.getName(), Connection.ByPath.class.getName(), "keep one");
        }
        try (URLClassLoader loader = loaderThatNames(folder, "no.such.Codec")) {
            assertThatThrownBy(() -> new Codec(loader).encode(connection))
                    .isInstanceOf(CodecException.class)
                    .hasMessageContainingAll("META-INF/services", "no.such.Codec");
        }
        Payload bytes = newCodec().encode(connection);
        assertThatThrownBy(() -> new Codec(ClassLoader.getPlatformClassLoader()).decode(bytes))
                .hasMessageContaining(Connection.ByPath.class.getName() + " is not named");
    }

    @Test
    void theListenerHearsOfEveryNameAndOfNothingThatFramesAValue() throws IOException {
        Path input = Files.writeString(folder.resolve("input"), "x");
        String captured = String.valueOf("captured".toCharArray());
        Supplier<String> lambda = () -> captured;
        Payload bytes = newCodec().encodeAll(new Object[] {
            "top",
            new Hooked(Path.of("path")),
            Set.of(new File("file")),
            new Connection(Path.of("db")),
            lambda,
            Colour.RED,
            InputFile.of(input)
        });
        List<Object> heard = new ArrayList<>();
        Codec codec = newCodec();
        codec.listen(new NameListener() {
            @Override
            public void onPath(Path path) {
                heard.add(path);
            }

            @Override
            public boolean onText(String text) {
                return heard.add(text);
            }

            @Override
            public void onInputFile(Path path) {
                heard.add(InputFile.of(path));
            }
        });
        codec.decodeAll(new PayloadStream(bytes));
        codec.listen(null);
        codec.decodeAll(new PayloadStream(bytes));
        assertThat(heard)
                .containsExactly(
                        "top",
                        Path.of("path"),
                        "file",
                        Path.of("file"),
                        Path.of("db"),
                        "captured",
                        InputFile.of(input));
    }

    static URLClassLoader loaderThatNames(Path folder, String codec) throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(ValueCodec.class.getName()), codec);
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, UserCodecTest.class.getClassLoader());
    }
}
