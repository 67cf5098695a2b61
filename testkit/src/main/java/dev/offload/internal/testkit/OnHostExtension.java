package dev.offload.internal.testkit;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadRuntime;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.runtime.Launch;
import dev.offload.internal.store.FolderStorage;
import dev.offload.internal.store.JournalStorage;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** One invocation of a test that takes a runtime, where it really runs: on the host. */
final class OnHostExtension implements ParameterResolver, AfterEachCallback {
    static final Set<Class<?>> PARAMETERS = Set.of(OffloadRuntime.class, History.class, Mode.class);

    private final Mode mode;
    private @Nullable OffloadRuntime runtime;

    OnHostExtension(Mode mode) {
        this.mode = mode;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return PARAMETERS.contains(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        if (type == Mode.class) {
            return mode;
        }
        runtime = runtime != null ? runtime : OffloadRuntime.start();
        return type == History.class ? history() : runtime;
    }

    /** After a failure the runtime is left to end with the program, so that it does not wait for its tasks. */
    @Override
    public void afterEach(ExtensionContext context) {
        if (runtime != null && context.getExecutionException().isEmpty()) {
            runtime.close();
        }
    }

    private static History history() {
        Launch launch = requireNonNull(Launch.current());
        LaunchFolder folder = launch.folder();
        JournalStorage store = folder.first(LaunchFolder.Fact.OPENED_DIR)
                .<JournalStorage>map(path -> new FolderStorage(RunFolder.journalOf(Path.of(path))))
                .orElseGet(() -> requireNonNull(launch.memoryStore()));
        return new JournalHistory(store, () -> Notice.recordedIn(folder), () -> false);
    }
}
