package dev.offload.internal.store.log;

import dev.offload.internal.store.disk.JournalException;
import java.util.List;
import java.util.Map;
import net.openhft.chronicle.core.Jvm;
import net.openhft.chronicle.core.OS;

/** Loads Chronicle so that it prints nothing, reports to nobody and leaves nothing behind. */
public final class ChronicleSetup {
    public static final String JVM_FLAGS = "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED"
            + " --add-exports=java.base/sun.nio.ch=ALL-UNNAMED --add-exports=java.base/jdk.internal.ref=ALL-UNNAMED";

    private static final Map<String, String> SWITCHES = Map.of(
            "chronicle.analytics.disable", "true",
            "chronicle.announcer.disable", "true",
            "chronicle.disk.monitor.disable", "true",
            "disable.perf.info", "true",
            "slf4j.internal.verbosity", "ERROR");

    /** Without these, Chronicle adopts a stray ../system.properties, and makes a folder in java.io.tmpdir. */
    private static final List<String> PATHS_READ_ONCE = List.of("system.properties", "project.build.directory");

    private static final List<String> SLOW_CLASSES = List.of(
            "queue.impl.single.SingleChronicleQueueBuilder",
            "wire.Wires",
            "wire.BinaryWire",
            "bytes.internal.ChunkedMappedFile",
            "bytes.internal.ChunkedMappedBytes",
            "bytes.internal.SingleMappedFile",
            "bytes.internal.SingleMappedBytes",
            "bytes.MappedBytesStore",
            "queue.impl.table.SingleTableBuilder",
            "queue.impl.table.SingleTableStore",
            "queue.impl.single.SingleChronicleQueue",
            "queue.impl.single.SingleChronicleQueueStore",
            "queue.impl.single.SCQIndexing",
            "queue.impl.single.StoreAppender",
            "threads.DiskSpaceMonitor");

    private static boolean loaded;

    private ChronicleSetup() {}

    public static boolean hasJvmFlags() {
        Module jdk = Object.class.getModule();
        Module ours = ChronicleSetup.class.getModule();
        return jdk.isOpen("java.lang.reflect", ours)
                && jdk.isExported("sun.nio.ch", ours)
                && jdk.isExported("jdk.internal.ref", ours);
    }

    /** Synchronized, because Chronicle's static initialisers form cycles on which two threads could deadlock. */
    public static synchronized void load() {
        if (loaded) {
            return;
        }
        SWITCHES.forEach(System.getProperties()::putIfAbsent);
        List<String> unset = PATHS_READ_ONCE.stream()
                .filter(name -> System.getProperty(name) == null)
                .toList();
        unset.forEach(name -> System.setProperty(name, "/dev/null"));
        try {
            Jvm.init();
            initialise(OS.class.getName());
        } finally {
            unset.forEach(System::clearProperty);
        }
        SLOW_CLASSES.forEach(name -> initialise("net.openhft.chronicle." + name));
        loaded = true;
    }

    private static void initialise(String className) {
        try {
            Class.forName(className);
        } catch (ClassNotFoundException e) {
            throw new JournalException(
                    "The journal needs " + className + ". Put Offload's release of Chronicle Queue on the class path.",
                    e);
        }
    }
}
