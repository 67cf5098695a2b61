package dev.offload;

import java.util.List;

/** How a {@link Command} ended. Only Offload implements this interface. */
public interface CommandResult {
    /** The exit status: 0, or one that the command {@linkplain Command#allowStatus allows}. */
    int status();

    /**
     * The standard output, read as UTF-8. It is empty if it went to a file.
     *
     * @throws IllegalStateException if it was longer than 16 MiB
     */
    String stdout();

    /** The same, byte for byte. */
    byte[] stdoutBytes();

    /** The last 8 KiB of the standard error, read as UTF-8. */
    String stderr();

    /** The files and folders that the command declared and wrote, in the order in which it declared them. */
    List<InputFile> outputs();
}
