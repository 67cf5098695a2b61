package dev.offload.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.CommandResult;
import dev.offload.InputFile;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A command's result. Journals hold it, so its components are a stored format.
 *
 * @param printed null if that was more than {@link #MOST_STDOUT_BYTES}
 */
@SuppressWarnings("ArrayRecordComponent") // Each reader gets a copy of its own.
public record FinishedCommand(int status, byte @Nullable [] printed, String stderr, List<Path> files)
        implements CommandResult {
    public static final int MOST_STDOUT_BYTES = 16 << 20;

    @Override
    public String stdout() {
        return new String(stdoutBytes(), UTF_8);
    }

    @Override
    public byte[] stdoutBytes() {
        if (printed == null) {
            throw new IllegalStateException("the command wrote more than " + (MOST_STDOUT_BYTES >> 20)
                    + " MiB to its standard output, which a result cannot hold. Send that to a file.");
        }
        return printed.clone();
    }

    @Override
    public List<InputFile> outputs() {
        return files.stream().map(InputFile::of).toList();
    }

    @Override
    public String toString() {
        return "status " + status + (files.isEmpty() ? "" : ", with " + files);
    }
}
