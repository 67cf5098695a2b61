package dev.offload.internal.runtime.resume;

import static dev.offload.internal.runtime.resume.PastFiles.hash;
import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.run.files.Disk;
import dev.offload.internal.run.files.FileReplacement;
import dev.offload.internal.run.files.FileState;
import dev.offload.internal.run.files.FolderDigest;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.protocol.StagedFile;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.store.index.LongTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;

/** Makes a winning attempt's files appear, unless that would lose another task's or the user's. Safe for many threads. */
public final class OutputFiles {
    /** Goes before a folder, for the first task that has a file in it. */
    private static final String ABOVE = "above ";
    /** The start of a path that {@link FileReplacement#through} has made, which would only puzzle the user. */
    private static final String DETOUR = "(?<=: |-> )/((?!: | -> ).)*(/\\.\\.)+";

    private final PastFiles past;
    private final Notices notices;

    /** The task of each file, since the last checkpoint. */
    private final LongTable owners;

    OutputFiles(PastFiles past, Notices notices, Path scratch) {
        this.past = past;
        this.notices = notices;
        owners = new LongTable(scratch);
    }

    /** Claims all the targets, and places the files that replace nothing. */
    public void publish(Call call, List<StagedFile> files) {
        Set<Path> ofThisTask = new HashSet<>();
        for (StagedFile file : files) {
            Path real = resolve(call, file.target());
            if (!FileReplacement.isSpecial(real) && !ofThisTask.add(real)) {
                throw new OffloadException("task " + call.name + " wrote the output file " + file.target()
                        + " twice. Give each member of a gang, and each call of outputFile, a file of its own.");
            }
            claim(call, real);
        }
        for (StagedFile file : files) {
            if (!file.isInPlace() && !file.replaces()) {
                place(call, file);
            }
        }
    }

    /** Every change goes through the attempt's folder, which a standby removes when it takes the run over. */
    public void place(Call call, StagedFile file) {
        Path real = resolve(call, file.target());
        try {
            Path fenced = FileReplacement.through(requireNonNull(file.staged().getParent()), real);
            if (file.isFolder()) {
                keepIfForeign(file, real, fenced);
                FileReplacement.replaceFolder(fenced, file.staged());
            } else {
                keepIfEdited(file, real, fenced);
                FileReplacement.replace(fenced, file.staged());
            }
        } catch (IOException e) {
            throw cannotPlace(call, file.target(), e);
        }
    }

    /** For a task that the journal answers. */
    void onAnswered(Call call, Path target) {
        claim(call, resolve(call, target));
    }

    synchronized void forgetOwners() {
        owners.close();
    }

    private synchronized void claim(Call call, Path real) {
        requireOwn(call, real, owners.get(hash(ABOVE + real)));
        for (Path taken = real; taken != null; taken = taken.getParent()) {
            requireOwn(call, real, owners.get(hash(taken.toString())));
        }
        owners.put(hash(real.toString()), call.id);
        for (Path above = real.getParent();
                above != null && owners.get(hash(ABOVE + above)) == 0;
                above = above.getParent()) {
            owners.put(hash(ABOVE + above), call.id);
        }
    }

    private static void requireOwn(Call call, Path real, long owner) {
        if (owner != 0 && owner != call.id && !FileReplacement.isSpecial(real)) {
            throw new OffloadException("task " + call.name + " wrote the output file " + real + ", which belongs to"
                    + " another task (id " + owner + " in the journal). Give each task a file of its own.");
        }
    }

    private void keepIfEdited(StagedFile file, Path real, Path fenced) throws IOException {
        String target = file.target().toString();
        FileState state = FileState.of(real);
        if (!past.wasOutput(target) || !state.exists()) {
            return;
        }
        String digest = state.hashOf(real);
        if (!past.isLastOutput(target, digest) && !digest.equals(file.digest())) {
            Path aside = freeName(fenced, ".edited");
            // A copy, so that the target is there to give the new content its mode.
            Disk.sync(Files.copy(real, aside, StandardCopyOption.COPY_ATTRIBUTES));
            notices.warn("the output file " + target + " was edited after its task wrote it. The edited one is now "
                    + requireNonNull(aside.getFileName()) + ", beside it.");
        }
    }

    /** A folder is replaced as a whole, and may hold anything of the user's. */
    private void keepIfForeign(StagedFile folder, Path real, Path fenced) throws IOException {
        if (Path.of("").toRealPath().startsWith(real)
                || folder.staged().toRealPath().startsWith(real)) {
            throw new IOException("it holds the working folder, or the run's");
        }
        if (!Files.exists(real) || (Files.isDirectory(real) && PathUtils.isEmptyDirectory(real))) {
            return;
        }
        String digest = FolderDigest.ofFileOrFolder(real);
        if (!Files.isDirectory(real)
                || !(past.isLastOutput(folder.target().toString(), digest) || digest.equals(folder.digest()))) {
            Path aside = Files.move(fenced, freeName(fenced, ".old"));
            notices.warn(
                    "the output folder " + folder.target() + " held files that this run did not write. They are now in "
                            + requireNonNull(aside.getFileName()) + ", beside it.");
        }
    }

    private static Path freeName(Path real, String suffix) {
        Path free = real.resolveSibling(real.getFileName() + suffix);
        for (int number = 2; Files.exists(free, LinkOption.NOFOLLOW_LINKS); number++) {
            free = real.resolveSibling(real.getFileName() + suffix + "-" + number);
        }
        return free;
    }

    private static Path resolve(Call call, Path target) {
        try {
            return FileReplacement.resolve(target);
        } catch (IOException e) {
            throw cannotPlace(call, target, e);
        }
    }

    private static OffloadException cannotPlace(Call call, Path target, IOException cause) {
        return new OffloadException("the output file " + target + " of task " + call.name + " cannot be put in place: "
                + cause.toString().replaceAll(DETOUR, "") + ". The run can be resumed once that is mended.");
    }
}
