package dev.offload.internal.runtime.client;

import dev.offload.internal.common.launch.ExitOrders;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.run.folder.PendingMark;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.multihost.JvmExit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Deletes files only once the program has succeeded, which is later than its runtimes' close. A launcher sees the exit
 * status, and is left orders. Without one, the JVM can tell only that {@code main} has returned and nothing else runs.
 */
public final class ProgramEnd {
    private static final List<Runnable> AT_EXIT = new ArrayList<>();
    private static @Nullable ExitOrders orders;
    private static boolean hooked;

    private ProgramEnd() {}

    /** Keeps the folder from counting as finished before the program has succeeded. */
    public static void awaitIn(Path hostFolder, Notices notices) throws IOException {
        deleteOnSuccess(PendingMark.set(hostFolder), Optional.empty(), notices);
    }

    /** For a host under mpiexec. It drops what an earlier start of this host has ordered. */
    public static synchronized void leaveToLauncher(@Nullable LaunchFolder launch, int host) {
        if (orders == null) {
            orders = launch != null
                    ? ExitOrders.of(launch, host)
                    : ExitOrders.ofHostAgent().orElse(null);
            Optional.ofNullable(orders).ifPresent(ExitOrders::clear);
        }
    }

    /** {@code otherwise} is a note for the user. */
    public static synchronized void deleteOnSuccess(Path path, Optional<String> otherwise, Notices notices) {
        ExitOrders launcher = orders;
        if (launcher != null) {
            launcher.add(ExitOrders.Kind.DELETE, path.toAbsolutePath().toString());
            otherwise.ifPresent(note -> launcher.add(ExitOrders.Kind.SAY, note));
            return;
        }
        atExit(() -> {
            if (JvmExit.isForced() || JvmExit.mainHasThrown()) {
                otherwise.ifPresent(notices::note);
            } else {
                FileUtils.deleteQuietly(path.toFile());
            }
        });
    }

    /** Has the launcher, if there is one, turn a status of 0 into 1. */
    static synchronized void denySuccess(String reason) {
        if (orders != null) {
            orders.add(ExitOrders.Kind.FAIL, "the status is 1, and not the program's 0, because " + reason);
        }
    }

    private static void atExit(Runnable action) {
        try {
            if (!hooked && !JvmExit.hasBegun()) {
                Runtime.getRuntime().addShutdownHook(new Thread(ProgramEnd::runAtExit, "offload-deletions"));
                hooked = true;
            }
        } catch (IllegalStateException exiting) {
            // The action runs below.
        }
        AT_EXIT.add(action);
        if (JvmExit.hasBegun()) {
            runAtExit();
        }
    }

    private static synchronized void runAtExit() {
        AT_EXIT.forEach(Runnable::run);
        AT_EXIT.clear();
    }
}
