package dev.offload.internal.cli.doctor;

import dev.offload.OffloadException;
import dev.offload.internal.cli.install.Installation;
import dev.offload.internal.cli.text.Phrases;
import dev.offload.internal.common.launch.CacheFolder;
import dev.offload.internal.common.openmpi.OpenMpi;
import dev.offload.internal.run.folder.SharedDisks;
import dev.offload.internal.settings.Durations;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The checks that need no run, on the node where the command was given. */
final class HostChecks {
    private static final Pattern MPI_RELEASE = Pattern.compile("\\(Open MPI\\) (\\S+)");
    private static final String OTHER_FOLDER = "\nName another folder with --dir, here and in offload run.";

    /** The size of one file of the journal. */
    private static final long LITTLE_ROOM_BYTES = 80L << 20;

    private HostChecks() {}

    static Finding java() {
        return ModuleLayer.boot().findModule("jdk.compiler").isPresent()
                ? Check.JAVA.ok(Probe.thisJava())
                : Check.JAVA.note(Probe.thisJava() + " has no compiler. To compile programs, name a JDK in JAVA_HOME.");
    }

    static Finding openMpi(ChildProcesses children, boolean severalNodes) throws IOException, InterruptedException {
        String silence = "mpiexec gave no answer in " + Durations.format(children.limit())
                + ". Check the mounts of OFFLOAD_OPENMPI and OFFLOAD_CACHE.\nUnset OFFLOAD_OPENMPI to have Offload set up"
                + " its own.";
        ProcessBuilder provide =
                new ProcessBuilder(Installation.script("openmpi/provide").toString(), "--no-build");
        if (severalNodes) {
            provide.command().add("--launcher");
        }
        ChildProcesses.Outcome found = children.run(provide);
        if (!found.succeeded()) {
            return Check.OPEN_MPI.failed(
                    found.timedOut() ? silence : found.text().replaceFirst("^offload: ", ""));
        }
        OpenMpi openMpi = new OpenMpi(Path.of(found.lines().get(found.lines().size() - 1)));
        Path library = Files.readSymbolicLink(openMpi.prefix().resolve("library"));
        String remedy = "\nDelete " + openMpi.prefix()
                + (library.startsWith(CacheFolder.root()) ? " and " + library : "") + ", and run: offload openmpi";
        if (!Files.isExecutable(openMpi.mpiexec())) {
            return Check.OPEN_MPI.failed(library + "/bin/mpiexec cannot be run." + remedy);
        }
        ChildProcesses.Outcome answer =
                children.run(new ProcessBuilder(openMpi.mpiexec().toString(), "--version"));
        Matcher release = MPI_RELEASE.matcher(answer.text());
        if (answer.timedOut()) {
            return Check.OPEN_MPI.failed(silence);
        }
        return release.find()
                ? Check.OPEN_MPI.ok(release.group(1) + " in " + library)
                : Check.OPEN_MPI.failed(library + "/bin/mpiexec does not tell its release:\n" + answer.text() + remedy);
    }

    /** Makes {@code scratch}, in the folder that is to be checked. */
    static Finding runFolder(Path scratch, String fileSystem) {
        Path folder = scratch.getParent();
        try {
            Files.createDirectory(scratch);
            FileStore disk = Files.getFileStore(scratch);
            Optional<Path> liveJournal = SharedDisks.localDiskFor(scratch, fileSystem);
            String facts = folder + " is on " + disk.type() + ", with "
                    + Phrases.bytes(disk.getUsableSpace()) + " free"
                    + liveJournal
                            .map(local -> ". It is shared, so the live journal goes to " + local)
                            .orElse("");
            if (disk.getTotalSpace() > 0 && disk.getUsableSpace() < LITTLE_ROOM_BYTES) {
                return Check.RUN_FOLDER.failed(facts + ", too little for a journal to grow." + OTHER_FOLDER);
            }
            if (!canLock(scratch.resolve("lock"))) {
                return Check.RUN_FOLDER.note(facts + ".\nIt has no locks, so a second run in one folder would go"
                        + " unnoticed. On Lustre, mount it with flock.");
            }
            return disk.type().equals("tmpfs")
                    ? Check.RUN_FOLDER.note(facts + ".\nThat is memory, so a run cannot be resumed after a reboot.")
                    : Check.RUN_FOLDER.ok(facts);
        } catch (IOException e) {
            return Check.RUN_FOLDER.failed("nothing can be written in " + folder + ": " + e + OTHER_FOLDER);
        } catch (OffloadException e) {
            return Check.RUN_FOLDER.failed(String.valueOf(e.getMessage()));
        }
    }

    private static boolean canLock(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            try {
                return channel.tryLock() != null;
            } catch (IOException unsupported) {
                return false;
            }
        }
    }
}
