package dev.offload.internal.testkit;

import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.LaunchFolder.Fact;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.launcher.os.Processes;
import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.runtime.HostMain;
import dev.offload.internal.runtime.Launch;
import dev.offload.internal.runtime.client.HostRuntime;
import dev.offload.internal.settings.Setting;
import dev.offload.internal.store.FolderStorage;
import dev.offload.internal.store.JournalStorage;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A run whose host is a thread of the test's JVM. It stands in for the supervisor too. */
final class InProcessRun extends TestRun {
    private final LaunchFolder launch;
    private final JournalStorage store;
    private final Set<ProcessHandle> earlierChildren =
            ProcessHandle.current().descendants().collect(Collectors.toSet());
    private volatile @Nullable Launch current;
    private volatile @Nullable Thread host;
    private volatile boolean aborted;

    InProcessRun(RunPlan plan, Path logs, JournalStorage store) throws IOException {
        super(plan, logs);
        this.store = store;
        launch = new LaunchFolder(Files.createDirectory(logs.resolve("launch")));
        plan.faults.forEach(fault -> launch.add(Fact.FAULT_PLAN, fault));
    }

    @Override
    public Optional<ProcessHandle> host() {
        return Optional.empty();
    }

    @Override
    public Optional<ProcessHandle> mpiexec() {
        return Optional.empty();
    }

    @Override
    public List<ProcessHandle> ranks() {
        return List.of();
    }

    @Override
    int execute() throws IOException {
        PrintStream realOut = System.out;
        PrintStream realErr = System.err;
        System.setOut(out);
        System.setErr(err);
        try {
            host = Thread.currentThread();
            return launchUntilEnd();
        } finally {
            System.setOut(realOut);
            System.setErr(realErr);
        }
    }

    private int launchUntilEnd() throws IOException {
        for (int fruitless = 0; fruitless <= RunRequest.DEFAULT_MAX_RESTARTS && !aborted; ) {
            launch.forget(Fact.PROGRESS, Fact.RELAUNCH_REASON);
            int status = runMain();
            Optional<String> reason = launch.first(Fact.RELAUNCH_REASON);
            if (reason.isEmpty()) {
                return status;
            }
            Notice restart = Notice.restart(reason.get());
            restart.recordIn(launch);
            err.println(restart.line());
            fruitless = launch.has(Fact.PROGRESS) ? 0 : fruitless + 1;
        }
        return ExitStatus.RESUMABLE;
    }

    private int runMain() throws IOException {
        Launch start = new Launch(launch, plan.settings, store);
        current = start;
        start.installForThread();
        try (FreshLoader loader = new FreshLoader(plan.userClass)) {
            Thread.currentThread().setContextClassLoader(loader);
            try {
                HostMain.findMain(plan.mainClass.getName(), loader).invokeExact(plan.arguments.toArray(String[]::new));
                start.runtimes().forEach(HostRuntime::finish);
                return 0;
            } catch (Throwable e) {
                if (!launch.has(Fact.RELAUNCH_REASON)) {
                    e.printStackTrace(err);
                }
                return 1;
            } finally {
                start.endRuntimes();
            }
        }
    }

    @Override
    void abort() {
        aborted = true;
        Optional.ofNullable(current).ifPresent(Launch::endRuntimes);
        Optional.ofNullable(host).ifPresent(Thread::interrupt);
    }

    @Override
    LaunchFolder launch() {
        return launch;
    }

    @Override
    JournalStorage store() {
        String folder = plan.settings.get(Setting.DIR);
        return folder == null ? store : new FolderStorage(RunFolder.journalOf(Path.of(folder)));
    }

    @Override
    void assertNoProcessLeft() {
        ProcessTracker.assertGone(() -> ProcessHandle.current()
                .descendants()
                .filter(child -> !earlierChildren.contains(child) && Processes.isRunning(child))
                .toList());
    }

    @Override
    void release() {}
}
