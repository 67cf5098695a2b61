package dev.offload.internal.runtime;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.DefaultRunFolder;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.nodes.HostShare;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.run.folder.HostFolders;
import dev.offload.internal.runtime.client.ProgramEnd;
import dev.offload.internal.runtime.data.HostEpoch;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.multihost.Hosts;
import dev.offload.internal.runtime.multihost.SeveralHosts;
import dev.offload.internal.settings.Setting;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which folder a runtime gets.
 *
 * @param path empty for a journal in memory
 * @param temporary whether the host must have it removed, because nobody named it and there is no supervisor
 */
record FolderChoice(Optional<Path> path, boolean temporary) {
    /** A program's later runtimes get folders inside the command's, or each would resume the one before it. */
    static FolderChoice of(
            Settings settings, boolean setInCode, @Nullable LaunchFolder launcher, boolean underMpi, int nthRuntime) {
        Optional<Path> forced = fact(launcher, LaunchFolder.Fact.FORCED_DIR);
        HostEpoch epoch = new HostEpoch(launcher);
        if (forced.isEmpty() && setInCode) {
            return new FolderChoice(settings.path(Setting.DIR).map(epoch::folderFor), false);
        }
        Optional<Path> ofCommand = forced.or(() -> settings.path(Setting.DIR))
                .or(() -> fact(launcher, LaunchFolder.Fact.DEFAULT_DIR))
                .map(epoch::folderFor);
        return ofCommand.isEmpty() && underMpi
                ? new FolderChoice(Optional.of(DefaultRunFolder.choose()), true)
                : new FolderChoice(
                        ofCommand.map(folder -> nthRuntime == 1 ? folder : folder.resolve("runtime-" + nthRuntime)),
                        false);
    }

    /** Returns this host's folder in the run's, once that is fit for so many hosts. */
    Path arrangeFor(Hosts hosts, boolean fresh, Notices notices) {
        Path own = path.orElseThrow();
        HostShare share = hosts.share();
        if (share.index() == 0) {
            HostFolders.arrange(own, share.count(), fresh);
        }
        if (!(hosts instanceof SeveralHosts several)) {
            return own;
        }
        Path common = Path.of(several.hearFirstHost(own.toString()));
        if (!temporary
                && !common.toAbsolutePath()
                        .normalize()
                        .equals(own.toAbsolutePath().normalize())) {
            throw new OffloadException("host " + share.index() + " names the run's folder " + own + ", and host 0 "
                    + common + ". Give all hosts the same: each gets a folder of its own inside it.");
        }
        FolderChoice ofRun = new FolderChoice(Optional.of(common), temporary);
        several.atEnd(allFinished -> ofRun.onClosed(allFinished, notices));
        return HostFolders.of(common, share);
    }

    void onClosed(boolean finished, Notices notices) {
        if (temporary && finished) {
            ProgramEnd.deleteOnSuccess(path.orElseThrow(), path.map(DefaultRunFolder::howToResume), notices);
        } else if (temporary) {
            notices.note(DefaultRunFolder.howToResume(path.orElseThrow()));
        }
    }

    private static Optional<Path> fact(@Nullable LaunchFolder launcher, LaunchFolder.Fact fact) {
        return Optional.ofNullable(launcher)
                .flatMap(folder -> folder.first(fact))
                .map(Path::of);
    }
}
