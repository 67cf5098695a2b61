package dev.offload.it;

import java.io.File;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * What a process holds.
 *
 * @param nativeBytes resident memory outside the Java heap, and all that is used in /dev/shm
 * @param bufferBytes the part of that which is Java's direct buffers
 */
record Footprint(int descriptors, int threads, long nativeBytes, long bufferBytes) {
    private static final Pattern MAPPING =
            Pattern.compile("(?ms)^(\\p{XDigit}+)-\\p{XDigit}+ .*?^Anonymous: +(\\d+) kB");
    /** With compressed references the JVM puts its heap below this address, and the kernel maps the rest far above. */
    private static final long ABOVE_THE_HEAP = 1L << 36;

    static Footprint ofThisProcess() throws IOException {
        long anonymousKib = MAPPING.matcher(Files.readString(Path.of("/proc/self/smaps")))
                .results()
                .filter(mapping -> Long.parseUnsignedLong(mapping.group(1), 16) >= ABOVE_THE_HEAP)
                .mapToLong(mapping -> Long.parseLong(mapping.group(2)))
                .sum();
        File shared = new File("/dev/shm");
        return new Footprint(
                new File("/proc/self/fd").list().length,
                new File("/proc/self/task").list().length,
                anonymousKib * 1024 + shared.getTotalSpace() - shared.getFreeSpace(),
                ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .filter(pool -> pool.getName().equals("direct"))
                        .mapToLong(BufferPoolMXBean::getMemoryUsed)
                        .sum());
    }
}
