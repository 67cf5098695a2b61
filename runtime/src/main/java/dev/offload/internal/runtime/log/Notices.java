package dev.offload.internal.runtime.log;

import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.common.nodes.HostShare;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a host tells the user. It goes to the {@link Log}, and to the launcher if there is one. */
public final class Notices {
    private final @Nullable LaunchFolder launch;
    private final HostShare host;

    public Notices(@Nullable LaunchFolder launch) {
        this(launch, HostShare.ALL);
    }

    /** Names the host, if it is one of several. */
    public Notices(@Nullable LaunchFolder launch, HostShare host) {
        this.launch = launch;
        this.host = host;
    }

    public void note(String text) {
        tell(Notice.Level.NOTE, text);
    }

    public void loss(String text) {
        tell(Notice.Level.LOSS, text);
    }

    public void warn(String text) {
        tell(Notice.Level.WARNING, text);
    }

    public void error(String text) {
        tell(Notice.Level.ERROR, text);
    }

    /** Ends the host at once, so that its supervisor launches another. The folder is null for a journal in memory. */
    public void haltForRelaunch(String reason, @Nullable Path runFolder) {
        if (launch == null) {
            error(reason + ", so the host halts."
                    + (runFolder == null
                            ? ""
                            : " Resume the run with -Doffload.dir=" + runFolder
                                    + ", or start it with `offload run`, which does that by itself."));
        } else {
            launch.add(LaunchFolder.Fact.RELAUNCH_REASON, reason);
        }
        Runtime.getRuntime().halt(ExitStatus.RESUMABLE);
    }

    private void tell(Notice.Level level, String text) {
        String name = "host " + host.index();
        Notice notice = new Notice(level, host.count() == 1 || text.startsWith(name + " ") ? text : name + ": " + text);
        Log.write(notice);
        if (launch != null) {
            notice.recordIn(launch);
        }
    }
}
