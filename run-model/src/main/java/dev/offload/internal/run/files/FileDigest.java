package dev.offload.internal.run.files;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;

/** The hash of a file's content. Thread-safe. */
public final class FileDigest {
    private static final int MAX_CACHED_FILES = 4096;
    private static final int BUFFER_BYTES = 64 * 1024;

    /** File times are coarse, so a file that changed more recently could change again and keep its times. */
    private static final Duration SETTLING_TIME = Duration.ofSeconds(2);

    private static final Map<Map<String, Object>, String> DIGESTS_BY_VERSION =
            Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
                @Override
                protected boolean removeEldestEntry(Map.Entry<Map<String, Object>, String> eldest) {
                    return size() > MAX_CACHED_FILES;
                }
            });

    private FileDigest() {}

    /** The XXH3-128 of a regular file, in hex. */
    public static String of(Path file) throws IOException {
        // Reading a pipe or a device might never end.
        if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
            throw new IOException("not a regular file");
        }
        if (!file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
            return hash(file);
        }
        Map<String, Object> version = versionOf(file);
        String digest = DIGESTS_BY_VERSION.get(version);
        if (digest == null) {
            boolean settled = version.get("ctime") instanceof FileTime changed
                    && changed.toInstant().plus(SETTLING_TIME).isBefore(Instant.now());
            digest = hash(file);
            if (settled && version.equals(versionOf(file))) {
                DIGESTS_BY_VERSION.put(version, digest);
            }
        }
        return digest;
    }

    private static Map<String, Object> versionOf(Path file) throws IOException {
        return Files.readAttributes(file, "unix:dev,ino,size,lastModifiedTime,ctime");
    }

    private static String hash(Path file) throws IOException {
        HashStream128 stream = Hashing.xxh3_128().hashStream();
        byte[] buffer = new byte[BUFFER_BYTES];
        try (InputStream in = Files.newInputStream(file)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                stream.putBytes(buffer, 0, count);
            }
        }
        HashValue128 hash = stream.get();
        HexFormat hex = HexFormat.of();
        return hex.toHexDigits(hash.getMostSignificantBits()) + hex.toHexDigits(hash.getLeastSignificantBits());
    }
}
