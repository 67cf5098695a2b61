package dev.offload.internal.store;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.store.disk.Layout;
import dev.offload.internal.store.objects.BlobRef;
import dev.offload.internal.store.objects.FolderNamedBlobs;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What tools may ask about the files of a store, also of a live one. Nothing here writes. */
public final class JournalFiles {
    private static final String SEGMENT = "(\\d{6,9}|segment\\.new)";
    private static final String NAMED_BLOB = "(snapshots/[0-9a-f]{32}|joint/(draft|taken|state))";
    private static final String VALUE = "values/[0-9a-f]{16}(\\.[0-9a-f]+-\\d+)?(\\.new)?";
    private static final Pattern FOLDERS = Pattern.compile(SEGMENT + "|snapshots|joint|values");
    private static final Pattern FILES = Pattern.compile("manifest(\\.new)?|" + NAMED_BLOB + "(\\.new)?|" + VALUE + "|"
            + SEGMENT + "/(19700101F\\.cq4|metadata\\.cq4t|count|local|\\d+\\.blob)");

    private static final Pattern IMMUTABLE = Pattern.compile("(?s).*/(\\d+\\.blob|(values|snapshots)/[0-9a-f]+)");
    private static final Pattern MARKS = Pattern.compile("(?s).*/(manifest|count|joint/(draft|taken))");
    private static final Pattern OF_WRITER = Pattern.compile("(?s).*(\\.new|/segment\\.new/[^/]+|/local)");

    private final Layout layout;

    public JournalFiles(Path folder) {
        layout = new Layout(folder);
    }

    /** Whether a store makes a file at this path within its folder. */
    public static boolean isOwnFile(Path relative) {
        return FILES.matcher(relative.toString()).matches();
    }

    public static boolean isOwnFolder(Path relative) {
        return FOLDERS.matcher(relative.toString()).matches();
    }

    /** Such a file takes far less room than its length. */
    public static boolean isSparse(Path file) {
        return file.toString().endsWith(".cq4") || file.toString().endsWith(".cq4t");
    }

    public Path fileOf(BlobRef blob) {
        return layout.blob(blob.segment(), blob.number());
    }

    public Path fileOfSnapshot(String name) {
        return layout.snapshots().resolve(name);
    }

    /** The snapshots that are on disk, and the files of joint checkpoints. */
    public List<Path> namedBlobs() {
        return Stream.of(layout.snapshots(), layout.jointCheckpoint())
                .flatMap(folder -> Stream.of(
                                Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
                        .map(folder::resolve))
                .filter(file -> layout.folder().relativize(file).toString().matches(NAMED_BLOB))
                .toList();
    }

    public static boolean isIntactNamedBlob(Path file) {
        return new FolderNamedBlobs(requireNonNull(file.getParent()))
                .read(file.getFileName().toString(), chunk -> {});
    }

    /** Whether a store's file stays as it is, once it has its name and a frame refers to it. */
    public static boolean neverChanges(Path file) {
        return IMMUTABLE.matcher(file.toString()).matches();
    }

    /** Such a file changes before any other is deleted, and with each frame that reaches the folder. */
    public static boolean marksProgress(Path file) {
        return MARKS.matcher(file.toString()).matches();
    }

    /** Whether it is a draft, or points to a node's own disk, so that it means nothing in a copy of the store. */
    public static boolean belongsToWriter(Path file) {
        return OF_WRITER.matcher(file.toString()).matches();
    }
}
