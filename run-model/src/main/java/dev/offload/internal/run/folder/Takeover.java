package dev.offload.internal.run.folder;

import dev.offload.internal.common.launch.Epochs;
import dev.offload.internal.common.launch.StoreProcesses;
import dev.offload.internal.run.files.Disk;
import dev.offload.internal.run.files.FileDigest;
import dev.offload.internal.store.JournalFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOSupplier;

/**
 * Begins a run's next epoch. A standby copies the current one into a draft, and renames that. Only one rename to a name
 * succeeds, and none once the draft has been cancelled.
 *
 * <p>Moving the old files would not do. A host keeps writing to those that it has open, and an NFS client to a folder
 * that it has looked up.
 */
public final class Takeover {
    private static final int COPY_BYTES = 256 << 10;

    private final Epochs epochs;
    private final int from;
    private final Path source;

    public Takeover(Epochs epochs, int from) {
        this.epochs = epochs;
        this.from = from;
        source = epochs.folderOf(from);
    }

    /**
     * Returns false if another standby was first, or if the run has shown a sign of life meanwhile.
     *
     * @param isStillSilent asked once the copy is made
     */
    public boolean attempt(IOSupplier<Boolean> isStillSilent) throws IOException {
        Path draft = Disk.createPrivateFolder(epochs.folder().resolve(draftPrefix(from + 1) + UUID.randomUUID()));
        Path target = epochs.folderOf(from + 1);
        try {
            // A host deletes a file only after its journal has moved on. So if that has stood still, the copy lacks
            // nothing.
            Map<Path, String> progress = readProgress();
            copyInto(draft);
            if (!progress.equals(readProgress()) || !isStillSilent.get()) {
                return false;
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            if (Files.notExists(draft) || epochs.current() > from) {
                return false;
            }
            throw e;
        } finally {
            FileUtils.deleteQuietly(draft.toFile());
        }
        Disk.sync(epochs.folder());
        return true;
    }

    /** For the command that holds an epoch: no takeover of it that has begun by now will succeed later. */
    public static void cancelAll(Epochs epochs, int held) throws IOException {
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(epochs.folder(), draftPrefix(held + 1) + "*")) {
            for (Path draft : drafts) {
                EarlierEpochs.discard(epochs, draft);
            }
        }
    }

    private static String draftPrefix(int epoch) {
        return "draft-" + epoch + "-";
    }

    private Map<Path, String> readProgress() throws IOException {
        Map<Path, String> marks = new HashMap<>();
        for (OwnFiles.Item file : listLasting()) {
            if (!file.isFolder() && JournalFiles.marksProgress(file.path())) {
                try {
                    marks.put(file.path(), FileDigest.of(file.path()));
                } catch (NoSuchFileException deleted) {
                    // The other reading has it, or it was no part of the copy.
                }
            }
        }
        return marks;
    }

    /** A folder comes before its contents. */
    private List<OwnFiles.Item> listLasting() throws IOException {
        OwnFiles files = new OwnFiles(source);
        for (Path folder : RunTree.foldersOfEpoch(source)) {
            files.addOfEither(folder);
        }
        return files.inOrderOfDeletion().stream()
                .filter(file -> lasts(file.path()))
                .sorted(Comparator.comparing(OwnFiles.Item::path))
                .toList();
    }

    private boolean lasts(Path file) {
        for (Path name : source.relativize(file)) {
            if (name.toString().startsWith(RunFolder.LIVE_PREFIX)
                    || name.toString().startsWith(StoreProcesses.LEASE_PREFIX)) {
                return false;
            }
        }
        return !JournalFiles.belongsToWriter(file);
    }

    /** It never makes the draft's own folder, which would undo a cancellation. */
    private void copyInto(Path draft) throws IOException {
        // A rename would replace an empty folder.
        Files.createFile(draft.resolve(FolderLock.NAME));
        List<Path> folders = new ArrayList<>(List.of(draft));
        for (OwnFiles.Item file : listLasting()) {
            Path copy = draft.resolve(source.relativize(file.path()));
            if (file.isFolder()) {
                folders.add(Files.createDirectory(
                        copy, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))));
            } else {
                linkOrCopy(file.path(), copy);
            }
        }
        for (Path folder : folders) {
            Disk.sync(folder);
        }
    }

    private static void linkOrCopy(Path file, Path target) throws IOException {
        try {
            if (!JournalFiles.neverChanges(file) || !link(file, target)) {
                copy(file, target);
            }
        } catch (NoSuchFileException e) {
            if (!Files.notExists(file)) {
                throw e;
            }
        }
    }

    private static boolean link(Path file, Path target) {
        try {
            Files.createLink(target, file);
            return true;
        } catch (IOException | UnsupportedOperationException noLinksHere) {
            return false;
        }
    }

    /** It leaves holes for zeros, which are most of a queue that was mapped. */
    private static void copy(Path file, Path target) throws IOException {
        byte[] block = new byte[COPY_BYTES];
        byte[] zeros = new byte[COPY_BYTES];
        try (InputStream in = Files.newInputStream(file);
                RandomAccessFile out = new RandomAccessFile(target.toFile(), "rw")) {
            long size = 0;
            for (int length; (length = in.readNBytes(block, 0, COPY_BYTES)) > 0; size += length) {
                if (!Arrays.equals(block, 0, length, zeros, 0, length)) {
                    out.seek(size);
                    out.write(block, 0, length);
                }
            }
            out.setLength(size);
            out.getFD().sync();
        }
    }
}
