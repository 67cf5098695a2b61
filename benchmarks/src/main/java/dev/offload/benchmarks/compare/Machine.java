package dev.offload.benchmarks.compare;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the figures were taken, and how busy it was just before. */
record Machine(String processor, int cores, long memoryGib, String kernel, String java, double loadAverage) {
    static Machine here() throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        String processor = Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(system.getArch());
        return new Machine(
                processor,
                system.getAvailableProcessors(),
                Math.round((double) system.getTotalMemorySize() / (1 << 30)),
                system.getName() + " " + system.getVersion(),
                System.getProperty("java.version"),
                system.getSystemLoadAverage());
    }

    String describe() {
        return cores + " cores of " + processor + ", " + memoryGib + " GiB, JDK " + java;
    }
}
