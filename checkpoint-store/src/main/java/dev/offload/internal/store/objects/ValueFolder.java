package dev.offload.internal.store.objects;

import dev.offload.internal.store.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * The folder that large values are written behind into, each as a file named by its id. Any thread may use it.
 *
 * @param lasts whether a later host can find it
 */
public record ValueFolder(Path path, boolean lasts) {
    public static final String NAME = "values";
    private static final int ID_DIGITS = 16;
    private static final String DRAFT = ".new";

    public static ValueFolder ofJournal(Path journal) {
        return new ValueFolder(journal.toAbsolutePath().resolve(NAME), true);
    }

    public Path fileOf(long id) {
        return path.resolve(HexFormat.of().toHexDigits(id));
    }

    public void create() {
        try {
            if (Files.notExists(path)) {
                Files.createDirectories(
                        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
                Disk.force(path.resolve(".."));
            }
        } catch (IOException e) {
            throw Disk.writeFailure(path, e);
        }
    }

    public Set<Long> list() {
        return names().filter(name -> name.length() == ID_DIGITS && name.chars().allMatch(HexFormat::isHexDigit))
                .map(HexFormat::fromHexDigitsToLong)
                .collect(Collectors.toCollection(HashSet::new));
    }

    public void delete(long id) {
        FileUtils.deleteQuietly(fileOf(id).toFile());
    }

    /** Removes what stores left when they were killed. */
    public void deleteDrafts() {
        names().filter(name -> name.endsWith(DRAFT))
                .forEach(name -> FileUtils.deleteQuietly(path.resolve(name).toFile()));
    }

    /** Gives a blob or a snapshot a second name, which outlasts its segment. False if it is missing. */
    public boolean adopt(Path file, long id) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        create();
        try {
            if (Files.notExists(fileOf(id))) {
                linkOrCopy(file, fileOf(id));
                Disk.force(path);
            }
            return true;
        } catch (IOException e) {
            throw Disk.writeFailure(path, e);
        }
    }

    private static void linkOrCopy(Path file, Path target) throws IOException {
        try {
            Files.createLink(target, file);
        } catch (IOException | UnsupportedOperationException noLinksHere) {
            Path draft = Files.copy(file, target.resolveSibling(target.getFileName() + DRAFT));
            Disk.force(draft);
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private Stream<String> names() {
        return Stream.of(Objects.requireNonNullElse(path.toFile().list(), new String[0]));
    }
}
