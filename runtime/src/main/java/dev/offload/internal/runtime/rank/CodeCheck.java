package dev.offload.internal.runtime.rank;

import dev.offload.internal.run.files.CodeFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Notices that a rank may have loaded a class that was compiled after its host started. For the task thread. */
final class CodeCheck {

    private final Path liveFolder;
    private @Nullable CodeFiles files;
    private @Nullable ClassLoadingMXBean classes;
    private long checkedClasses;

    CodeCheck(Path liveFolder) {
        this.liveFolder = liveFolder;
    }

    /** Looks only if a class was loaded since the last look, so a rank that has all its code outlasts a new build. */
    Optional<Path> changedFile() {
        classes = classes != null ? classes : ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        if (loaded == checkedClasses) {
            return Optional.empty();
        }
        checkedClasses = loaded;
        try {
            files = files != null ? files : CodeFiles.readFrom(liveFolder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files.firstChanged();
    }
}
