package dev.offload.internal.run.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.Epochs;
import dev.offload.internal.common.nodes.HostShare;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A run's folder as tools see it from outside: with the folders of its several hosts and of its later runtimes. */
public final class RunTree {
    /**
     * The folder of one host.
     *
     * @param name its path within the run's, which is empty for most runs
     */
    public record Part(String name, Path folder) {}

    private static final String LATER_RUNTIME = "runtime-[1-9]\\d{0,8}";

    private final Epochs epochs;
    private final int epoch;
    /** The folder of the current epoch. */
    private final Path root;

    private final List<Part> parts = new ArrayList<>();
    /** Those that hold the folders of several hosts. */
    private final List<Path> groups = new ArrayList<>();

    private RunTree(Path run) {
        epochs = new Epochs(run);
        epoch = epochs.current();
        root = epochs.folderOf(epoch);
    }

    /** Throws an {@link OffloadException} for what is not a run's folder. */
    public static RunTree at(Path root) throws IOException {
        if (!Files.isDirectory(root)) {
            throw new OffloadException(
                    "there is no folder " + root + ". Name the one that the run was given as --dir.");
        }
        RunTree tree = new RunTree(root);
        tree.addRuntime(tree.root);
        for (Path later : foldersIn(tree.root, LATER_RUNTIME)) {
            tree.addRuntime(later);
        }
        if (tree.parts.isEmpty()) {
            throw new OffloadException(root + " is not a run's folder. Name the one that the run was given as --dir.");
        }
        return tree;
    }

    /** A host that has not started yet has no folder, but is listed. */
    public List<Part> parts() {
        return parts;
    }

    public Path folderOf(String part) {
        return root.resolve(part);
    }

    /** Whether it is only one host's, one runtime's or one epoch's folder, inside a run's. */
    public boolean isPartOfAnother() throws IOException {
        Path real = epochs.run().toRealPath();
        Path parent = real.getParent();
        if (parent != null && parent.endsWith(Epochs.FOLDER)) {
            return true;
        }
        return parent != null
                && real.getFileName().toString().matches("host-\\d+|" + LATER_RUNTIME)
                && (isGroup(parent) || isOfHost(parent));
    }

    /** Whether a host runs in the folder. Where there are no locks, one that was killed seems to. */
    public static boolean hasHost(Path folder) throws IOException {
        if (!Files.isDirectory(folder, NOFOLLOW_LINKS) && !isOfHost(folder)) {
            return false;
        }
        Optional<Boolean> held = FolderLock.isHeld(folder);
        return held.isPresent()
                ? held.get()
                : !foldersIn(folder, RunFolder.LIVE_PREFIX + "\\d+").isEmpty();
    }

    /** Whether a host runs in any of its folders, or the test finds a supervisor that will start one again. */
    public boolean isLive(Predicate<List<Path>> isSupervised) throws IOException {
        List<Path> folders = parts.stream().map(Part::folder).toList();
        for (Path folder : folders) {
            if (hasHost(folder)) {
                return true;
            }
        }
        return isSupervised.test(folders);
    }

    /** Keeps hosts out of all its folders, or throws an {@link OffloadException} if one is in. */
    public Closeable lock() throws IOException {
        List<FolderLock> locks = new ArrayList<>();
        Closeable all = () -> locks.forEach(FolderLock::close);
        try {
            for (Path folder :
                    Stream.concat(groups.stream(), presentParts().stream()).toList()) {
                if (!Files.isSymbolicLink(folder.resolve(FolderLock.NAME))) {
                    locks.add(FolderLock.onExisting(folder));
                }
            }
            return all;
        } catch (IOException | RuntimeException e) {
            all.close();
            throw e;
        }
    }

    /** All that Offload made for the run, in an order in which it can be deleted. The run's folder is not among it. */
    public List<OwnFiles.Item> ownFiles() throws IOException {
        OwnFiles files = new OwnFiles(epochs.run());
        for (int earlier = 0; earlier < epoch; earlier++) {
            for (Path folder : foldersOfEpoch(epochs.folderOf(earlier))) {
                files.addOfEither(folder);
            }
        }
        for (Path folder : presentParts()) {
            files.addOfHost(folder);
        }
        for (Path folder : groups) {
            files.addOfGroup(folder);
        }
        if (Files.isDirectory(epochs.folder(), NOFOLLOW_LINKS)) {
            files.addOfStandbys(epochs, epoch);
        }
        return files.inOrderOfDeletion();
    }

    /** It and the folders of hosts and runtimes in it, the innermost first. They are known by their lock files alone. */
    static List<Path> foldersOfEpoch(Path folder) throws IOException {
        List<Path> found = new ArrayList<>();
        if (Files.isDirectory(folder)) {
            for (Path inner : foldersIn(folder, "host-\\d+|" + LATER_RUNTIME)) {
                found.addAll(foldersOfEpoch(inner));
            }
        }
        if (Files.isRegularFile(folder.resolve(FolderLock.NAME), NOFOLLOW_LINKS)) {
            found.add(folder);
        }
        return found;
    }

    /** Unlike {@link #isLive}, for any folder, also one that holds no run yet. */
    public static boolean hasAnyHost(Path epochFolder) throws IOException {
        for (Path folder : foldersOfEpoch(epochFolder)) {
            if (hasHost(folder)) {
                return true;
            }
        }
        return false;
    }

    private List<Path> presentParts() {
        return parts.stream()
                .map(Part::folder)
                .filter(folder -> folder.equals(root) || Files.isDirectory(folder, NOFOLLOW_LINKS))
                .toList();
    }

    private void addRuntime(Path folder) throws IOException {
        if (isGroup(folder)) {
            groups.add(folder);
            int hosts = HostFolders.countIn(folder);
            for (int host = 0; host < hosts; host++) {
                addPart(HostFolders.of(folder, new HostShare(host, hosts)));
            }
        } else if (isOfHost(folder)) {
            addPart(folder);
        }
    }

    private void addPart(Path folder) {
        parts.add(new Part(root.relativize(folder).toString(), folder));
    }

    private static boolean isGroup(Path folder) {
        return Files.exists(folder.resolve(HostFolders.COUNT)) && Files.exists(folder.resolve(FolderLock.NAME));
    }

    /** Any one of these names could be chance, and any one could have been deleted. */
    private static boolean isOfHost(Path folder) {
        return Stream.of(
                                RunFolder.journalOf(folder),
                                folder.resolve(FolderLock.NAME),
                                folder.resolve(RunFolder.CLASS_PATH))
                        .filter(Files::exists)
                        .count()
                >= 2;
    }

    static List<Path> foldersIn(Path parent, String names) throws IOException {
        try (Stream<Path> entries = Files.list(parent)) {
            return entries.filter(entry -> entry.getFileName().toString().matches(names))
                    .filter(entry -> Files.isDirectory(entry, NOFOLLOW_LINKS))
                    .sorted(Comparator.<Path>comparingInt(
                                    entry -> entry.toString().length())
                            .thenComparing(Comparator.naturalOrder()))
                    .toList();
        }
    }
}
