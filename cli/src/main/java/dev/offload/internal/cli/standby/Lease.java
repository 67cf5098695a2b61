package dev.offload.internal.cli.standby;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import dev.offload.internal.common.launch.Epochs;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * What the command that holds an epoch tells the standbys. It holds no time: they see that it changes.
 *
 * @param beat differs in each renewal
 * @param status the command's, once it has ended
 * @param command see {@link CommandDigest}
 * @param fresh whether a folder that it has not opened is still to be cleared
 * @param opened the folders that its hosts have opened, relative to the epoch's
 * @param orders the standing ones
 */
record Lease(
        String node,
        String beat,
        State state,
        int status,
        Map<String, String> command,
        boolean fresh,
        List<String> opened,
        List<String> orders) {
    enum State {
        RUNNING,
        /** Its host is gone, and a standby is to go on at once. */
        HANDED_OVER,
        ENDED
    }

    private static final Gson JSON = new Gson();

    /** Empty if there is none, or it is being written. */
    static Optional<Lease> read(Epochs epochs, int epoch) throws IOException {
        try {
            String[] lines = new String(Files.readAllBytes(fileOf(epochs, epoch)), UTF_8).split("\n", -1);
            return lines.length > 1 && lines[0].equals(checksumOf(lines[1]))
                    ? Optional.of(JSON.fromJson(lines[1], Lease.class))
                    : Optional.empty();
        } catch (NoSuchFileException none) {
            return Optional.empty();
        }
    }

    /**
     * In place, because NFS shows what was written before a close to whoever opens that file next, but may go on showing a
     * file that was replaced. It is not emptied first, so a full disk does not end the lease.
     */
    void write(Epochs epochs, int epoch) throws IOException {
        String text = JSON.toJson(this);
        try (RandomAccessFile file = new RandomAccessFile(fileOf(epochs, epoch).toFile(), "rw")) {
            file.write((checksumOf(text) + "\n" + text + "\n").getBytes(UTF_8));
            file.setLength(file.getFilePointer());
        }
    }

    /** One that the program has named itself, and that a takeover would leave open to the last host. */
    Optional<String> folderOutside() {
        return opened.stream()
                .filter(folder -> !folder.matches("(runtime-\\d+/?)?(host-\\d+)?"))
                .findFirst();
    }

    private static Path fileOf(Epochs epochs, int epoch) {
        return epochs.folder().resolve("lease-" + epoch);
    }

    private static String checksumOf(String text) {
        CRC32C crc = new CRC32C();
        crc.update(text.getBytes(UTF_8));
        return Long.toHexString(crc.getValue());
    }
}
