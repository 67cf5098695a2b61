package dev.offload.internal.common.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a host leaves for whoever sees its exit status, which a JVM cannot learn itself: the supervisor, or
 * {@code openmpi/host-agent} under plain mpiexec. An order is its kind and a text, each ended by a NUL.
 */
public record ExitOrders(Path file) {
    public enum Kind {
        /** On status 0, delete this file or folder. */
        DELETE,
        /** On any other, tell the user this. */
        SAY,
        /** Status 0 would be untrue, for this reason. */
        FAIL
    }

    public static ExitOrders of(LaunchFolder launch, int host) {
        return new ExitOrders(launch.path().resolve("exit-orders-" + host));
    }

    public static Optional<ExitOrders> ofHostAgent() {
        return Optional.ofNullable(System.getenv("OMPI_OFFLOAD_EXIT_ORDERS"))
                .map(Path::of)
                .filter(Files::isWritable)
                .map(ExitOrders::new);
    }

    public void add(Kind kind, String text) {
        write(kind + "\0" + text + "\0", true);
    }

    public void clear() {
        write("", false);
    }

    public List<String> read(Kind kind) throws IOException {
        String[] words = Files.exists(file) ? Files.readString(file).split("\0", -1) : new String[0];
        List<String> texts = new ArrayList<>();
        // The last word follows the last NUL, so an order that was cut short is left out.
        for (int i = 0; i + 2 < words.length; i += 2) {
            if (words[i].equals(kind.name())) {
                texts.add(words[i + 1]);
            }
        }
        return texts;
    }

    private void write(String text, boolean append) {
        try (OutputStream out = new FileOutputStream(file.toFile(), append)) {
            out.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
