package dev.offload.internal.launcher.archive;

import dev.offload.internal.common.launch.JvmFlags;
import dev.offload.internal.settings.Setting;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Makes a missing {@link ClassArchive} in the background. It never fails, because a run can do without. */
public final class ArchiveMaker implements AutoCloseable {
    static final int MOST_ARCHIVES = 8;

    private static final long LIMIT_SECONDS = 30;
    private static final long RETRY_MILLIS = TimeUnit.DAYS.toMillis(1);
    /**
     * The end of its input stops it, so it does not outlive this process even if that is killed. A rehearsal that fails
     * by itself leaves an empty archive, so that not every launch tries again.
     */
    private static final String SCRIPT = """
        trap '' HUP INT TERM
        folder=$1 archive=$2 most=$3
        shift 3
        umask go-w
        mkdir -p "$folder" && cd "$folder" && exec 9>lock && flock -n 9 && [[ ! -s $archive ]] || exit
        rm -rf work && mkdir work || exit
        (cd work && exec "$@" </dev/null 9>&-) &
        jvm=$!
        { read -r; kill -KILL "$jvm"; } <&0 9>&- &
        watcher=$!
        wait "$jvm"
        status=$?
        kill -KILL "$watcher"
        wait "$watcher"
        if ((status != 137)); then
          ((status == 0)) && sync work/made && mv work/made "$archive" || : >"$archive"
        fi
        rm -rf work
        ls -t -- *.jsa | tail -n "+$((most + 1))" | xargs -d '\\n' rm -f --
        """;

    private final @Nullable Process script;

    ArchiveMaker(Path archive, String classPath, String rehearsal) {
        File file = archive.toFile();
        boolean settled = file.length() > 0 || System.currentTimeMillis() - file.lastModified() < RETRY_MILLIS;
        script = settled ? null : start(file, classPath, rehearsal);
    }

    public void await() throws InterruptedException {
        if (script != null) {
            script.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS);
        }
    }

    /** For any thread. */
    public void cancel() {
        if (script != null) {
            IOUtils.closeQuietly(script.getOutputStream());
        }
    }

    @Override
    public void close() {
        cancel();
        if (script != null) {
            script.onExit()
                    .completeOnTimeout(script, LIMIT_SECONDS, TimeUnit.SECONDS)
                    .join();
        }
    }

    private static @Nullable Process start(File archive, String classPath, String rehearsal) {
        List<String> command = new ArrayList<>(List.of("bash", "-c", SCRIPT, "offload-archive"));
        command.addAll(List.of(archive.getParent(), archive.getName(), String.valueOf(MOST_ARCHIVES)));
        command.add(JvmFlags.javaCommand());
        command.addAll(JvmFlags.all());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:ArchiveClassesAtExit=made", "-Djava.io.tmpdir=."));
        command.addAll(List.of("-cp", classPath, rehearsal));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        // What is set for the user's program is not meant for the rehearsal.
        Set<String> variables = builder.environment().keySet();
        variables.removeIf(name -> name.startsWith("OMPI_") || ClassArchive.FLAG_VARIABLES.contains(name));
        Stream.of(Setting.values()).map(Setting::variable).forEach(variables::remove);
        try {
            return builder.start();
        } catch (IOException e) {
            return null;
        }
    }
}
