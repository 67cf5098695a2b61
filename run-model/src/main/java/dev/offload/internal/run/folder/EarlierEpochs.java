package dev.offload.internal.run.folder;

import dev.offload.internal.common.launch.Epochs;
import dev.offload.internal.run.files.FileReplacement;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;

/** Keeps the hosts of earlier epochs away from the user's files, and frees the room that those epochs take. */
public final class EarlierEpochs {
    private EarlierEpochs() {}

    /** Comes before a host starts in the epoch. Doing it again does no harm, and finishes what a death cut short. */
    public static void retireBefore(Epochs epochs, int current) throws IOException {
        for (int epoch = 0; epoch < current; epoch++) {
            Takeover.cancelAll(epochs, epoch);
            for (Path folder : RunTree.foldersOfEpoch(epochs.folderOf(epoch))) {
                blockLiveFolders(epochs, folder);
                deleteFiles(folder);
            }
        }
    }

    /** In one step, as others see it, so that nobody uses a half of it. */
    static void discard(Epochs epochs, Path folder) throws IOException {
        Path trash = epochs.folder().resolve("trash-" + UUID.randomUUID());
        try {
            Files.move(folder, trash, StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException gone) {
            return;
        }
        try {
            // Not FileUtils, which opens a named pipe that a task has left, and waits for ever.
            PathUtils.deleteDirectory(trash);
        } catch (IOException stillBeingWritten) {
            // It is left to offload clean.
        }
    }

    /**
     * A host reaches an output file only through its live folder: see {@link FileReplacement#through}. A plain file takes
     * that folder's name, so that no task can make it again.
     */
    private static void blockLiveFolders(Epochs epochs, Path folder) throws IOException {
        for (Path live : RunTree.foldersIn(folder, OwnFiles.LIVE.pattern())) {
            while (!Files.isRegularFile(live)) {
                discard(epochs, live);
                try {
                    Files.createFile(live);
                } catch (FileAlreadyExistsException madeAgain) {
                    // By a task, in between.
                }
            }
        }
    }

    /** The stores' lease is among them, which ends the stores. The lock's file stays, to say whose the folder is. */
    private static void deleteFiles(Path folder) throws IOException {
        OwnFiles files = new OwnFiles(folder);
        files.addOfEither(folder);
        for (OwnFiles.Item file : files.inOrderOfDeletion()) {
            String name = file.path().getFileName().toString();
            if (!name.equals(FolderLock.NAME) && !OwnFiles.LIVE.matcher(name).matches()) {
                file.path().toFile().delete();
            }
        }
    }
}
