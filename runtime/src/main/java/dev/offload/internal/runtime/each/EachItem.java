package dev.offload.internal.runtime.each;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.Command;
import dev.offload.TaskOptions;
import dev.offload.internal.settings.Durations;
import dev.offload.internal.settings.NamedCounts;
import dev.offload.internal.settings.Words;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The command for one line of a list, with every placeholder filled in.
 *
 * @param line its number in the list, from 1
 * @param text what the table of failures shows of it
 */
public record EachItem(int line, String text, List<Part> parts) {
    private static final int LONGEST_LABEL = 200;

    public enum Field {
        WORD,
        VARIABLE,
        DIRECTORY,
        INPUT,
        OUTPUT,
        OUTPUT_FOLDER,
        STDIN,
        STDOUT,
        STDERR,
        ALLOWED_STATUS,
        MPI,
        LAUNCHER,
        CORES,
        MEMORY,
        GPUS,
        RESOURCE,
        PRIORITY,
        RETRIES,
        TIMEOUT
    }

    public record Part(Field field, String value) {}

    /** Throws an {@link IllegalArgumentException} for a value that does not fit its field. */
    public Call toCall() {
        Call call = new Call(
                Command.of(parts.stream()
                        .filter(part -> part.field == Field.WORD)
                        .map(Part::value)
                        .toList()),
                TaskOptions.none()
                        .withLabel("line " + line + ": "
                                + (text.length() <= LONGEST_LABEL ? text : text.substring(0, LONGEST_LABEL) + "…")));
        for (Part part : parts) {
            call = call.with(part.field, part.value);
        }
        return call;
    }

    @SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
    public void writeTo(DataOutputStream out) throws IOException {
        out.writeInt(line);
        write(text, out);
        out.writeInt(parts.size());
        for (Part part : parts) {
            out.writeByte(part.field.ordinal());
            write(part.value, out);
        }
    }

    @SuppressWarnings("EnumOrdinal")
    static EachItem readFrom(DataInputStream in) {
        try {
            EachItem item = new EachItem(in.readInt(), read(in), new ArrayList<>());
            for (int left = in.readInt(); left > 0; left--) {
                item.parts.add(new Part(Field.values()[in.readByte()], read(in)));
            }
            return item;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(String text, DataOutputStream out) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String read(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), UTF_8);
    }

    public record Call(Command command, TaskOptions options) {
        private Call with(Field field, String value) {
            return switch (field) {
                case WORD -> this;
                case VARIABLE -> with(command.env(value.split("=", 2)[0], value.split("=", 2)[1]));
                case DIRECTORY -> with(command.directory(Path.of(value)));
                case INPUT -> with(command.input(Path.of(value)));
                case OUTPUT -> with(command.output(Path.of(value)));
                case OUTPUT_FOLDER -> with(command.outputFolder(Path.of(value)));
                case STDIN -> with(command.stdin(Path.of(value)));
                case STDOUT -> with(command.stdout(Path.of(value)));
                case STDERR -> with(command.stderr(Path.of(value)));
                case ALLOWED_STATUS -> with(command.allowStatus(number(value)));
                case MPI -> with(command.mpi(number(value)));
                case LAUNCHER -> with(withLauncher(Words.split(value)));
                case CORES -> with(options.withCores(number(value)));
                case MEMORY -> with(options.withMemory(value));
                case GPUS -> with(options.withGpus(number(value)));
                case RESOURCE ->
                    with(options.withResource(
                            NamedCounts.parse(value).getKey(),
                            NamedCounts.parse(value).getValue()));
                case PRIORITY -> with(options.withPriority(number(value)));
                case RETRIES -> with(options.withRetries(number(value)));
                case TIMEOUT -> with(options.withTimeout(Durations.parse(value)));
            };
        }

        private Command withLauncher(List<String> words) {
            if (words.isEmpty()) {
                throw new IllegalArgumentException("the launcher is empty");
            }
            return command.launcher(words.get(0), words.stream().skip(1).toArray(String[]::new));
        }

        private Call with(Command changed) {
            return new Call(changed, options);
        }

        private Call with(TaskOptions changed) {
            return new Call(command, changed);
        }

        private static int number(String text) {
            if (!text.strip().matches("[-+]?\\d{1,9}")) {
                throw new IllegalArgumentException("'" + text + "' is not a whole number");
            }
            return Integer.parseInt(text.strip());
        }
    }
}
