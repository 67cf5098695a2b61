package dev.offload.internal.launcher.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where this process's standard streams lead. Java 17 can tell that only of input and output together. */
public enum StandardStream {
    INPUT(0),
    OUTPUT(1),
    ERROR(2);

    private final int descriptor;

    StandardStream(int descriptor) {
        this.descriptor = descriptor;
    }

    public boolean isTerminal() {
        return target().matches("/dev/(pts/|tty).*");
    }

    public boolean isPipe() {
        return target().matches("(pipe|socket):.*");
    }

    /** Whether what is written to the two shows up in one place. */
    public boolean isJoinedWith(StandardStream other) {
        return target().equals(other.target()) || (isTerminal() && other.isTerminal());
    }

    private String target() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
        } catch (IOException closed) {
            return "";
        }
    }
}
