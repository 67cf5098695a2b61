package dev.offload.internal.run.files;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/** The hash of all that a folder holds: names, contents and links. Its text is a stored format. */
public final class FolderDigest {
    private static final String PREFIX = "folder-";

    /** How many links to other folders may lead on from each other. */
    private static final int MOST_LINKS = 4;

    private FolderDigest() {}

    /** That of a folder, or else the {@link FileDigest}. */
    public static String ofFileOrFolder(Path path) throws IOException {
        return ofFileOrFolder(path, MOST_LINKS);
    }

    /** What the hash will be once the folder has been moved to {@code place}. */
    public static String whenAt(Path folder, Path place) throws IOException {
        return of(folder, place, MOST_LINKS);
    }

    public static boolean isOfFolder(String digest) {
        return digest.startsWith(PREFIX);
    }

    private static String ofFileOrFolder(Path path, int linksLeft) throws IOException {
        return Files.isDirectory(path) ? of(path.toRealPath(), path.toRealPath(), linksLeft) : FileDigest.of(path);
    }

    private static String of(Path folder, Path place, int linksLeft) throws IOException {
        HashStream128 hash = Hashing.xxh3_128().hashStream();
        for (Path entry : Disk.entriesBelow(folder)) {
            Path name = folder.relativize(entry);
            hash.putString(name.toString());
            if (Files.isSymbolicLink(entry)) {
                Path link = Files.readSymbolicLink(entry);
                Path linked = place.resolve(name).resolveSibling(link).normalize();
                boolean leadsOut = !linked.startsWith(place) && !place.startsWith(linked);
                boolean follows =
                        leadsOut && (Files.isRegularFile(linked) || (Files.isDirectory(linked) && linksLeft > 0));
                hash.putString("link " + link).putString(follows ? ofFileOrFolder(linked, linksLeft - 1) : "");
            } else {
                hash.putString(Files.isRegularFile(entry) ? FileDigest.of(entry) : "");
            }
        }
        return PREFIX + HexFormat.of().formatHex(hash.get().toByteArray());
    }
}
