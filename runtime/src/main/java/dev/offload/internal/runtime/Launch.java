package dev.offload.internal.runtime;

import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.runtime.client.HostRuntime;
import dev.offload.internal.settings.Setting;
import dev.offload.internal.store.JournalStorage;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a launcher gives the hosts that it starts. No setting, property or variable can stand in for it, which is why a
 * fault plan can only come from the run's own launcher.
 *
 * @param settings settings under those of the program's own builder
 * @param runtimes those that the program has started
 * @param memoryStore the journal of in-process ranks, if it is to outlive the host
 */
public record Launch(
        LaunchFolder folder,
        Map<Setting, String> settings,
        @Nullable JournalStorage memoryStore,
        StartedRuntimes runtimes) {
    private static final InheritableThreadLocal<@Nullable Launch> OF_THREAD = new InheritableThreadLocal<>();
    private static volatile @Nullable Launch ofProcess;

    public Launch(LaunchFolder folder, Map<Setting, String> settings, @Nullable JournalStorage memoryStore) {
        this(folder, settings, memoryStore, new StartedRuntimes());
    }

    /** Does for an in-process host what the end of its JVM would. */
    public void endRuntimes() {
        runtimes.forEach(HostRuntime::abandon);
    }

    public static @Nullable Launch current() {
        Launch own = OF_THREAD.get();
        return own != null ? own : ofProcess;
    }

    void installForProcess() {
        ofProcess = this;
    }

    /** For this thread and those that it starts. */
    public void installForThread() {
        OF_THREAD.set(this);
    }
}
