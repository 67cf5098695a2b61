package dev.offload.internal.runtime.rank;

import dev.offload.internal.runtime.codec.bytes.NameListener;
import dev.offload.internal.runtime.protocol.AttemptRequest;
import dev.offload.internal.runtime.protocol.NamedFile;
import dev.offload.internal.runtime.protocol.TaskHeader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells the host what an attempt rests on besides its arguments: the files that they name, and its code. */
final class InputReporter implements NameListener {
    private final RankParts rank;
    private final TaskHeader task;

    /** Null while the arguments have held nothing that could name a file, as those of most small tasks do not. */
    private @Nullable ArgumentFiles files;

    /** The files that its result names by their content. */
    private @Nullable ArgumentFiles returned;

    /** Begins to listen, so it must be made before the arguments are read. */
    InputReporter(RankParts rank, TaskHeader task) {
        this.rank = rank;
        this.task = task;
        rank.codec().listen(this);
    }

    @Override
    public void onPath(Path path) {
        files().onPath(path);
    }

    @Override
    public void onInputFile(Path path) {
        files().onInputFile(path);
    }

    @Override
    public boolean onText(String text) {
        return files().onText(text);
    }

    void onReturned(Path inputFile) {
        returned = returned != null ? returned : new ArgumentFiles();
        returned.onInputFile(inputFile);
    }

    void beforeCode() {
        rank.codec().listen(null);
        if (files != null) {
            tell(files.beforeAttempt());
        }
    }

    void beforeVerdict() {
        rank.codec().listen(null);
        if (returned != null) {
            tell(returned.beforeAttempt());
        }
        if (files != null) {
            tell(files.changedSince());
        }
        checkCode();
    }

    /** The host refuses the run before it journals anything more from this rank. */
    void checkCode() {
        Optional<Path> changed = rank.code().changedFile();
        if (changed.isPresent()) {
            rank.reporter().codeChanged(changed.get());
        }
    }

    private ArgumentFiles files() {
        if (files == null) {
            files = new ArgumentFiles();
        }
        return files;
    }

    private void tell(List<NamedFile> named) {
        if (!named.isEmpty()) {
            rank.reporter().ask(task.attempt(), new AttemptRequest.Files(named), rank.codec());
        }
    }
}
