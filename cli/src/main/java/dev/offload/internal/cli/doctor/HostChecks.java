package dev.offload.internal.cli.doctor;

import dev.offload.OffloadException;
import dev.offload.internal.cli.install.Installation;
import dev.offload.internal.cli.text.Phrases;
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
    private static final Pattern MPI_RELEASE = Pattern.compile("\\(Open(?: MPI|RTE)\\) ((\\d+)\\S*)");
    private static final String OWN_BUILD =
            "\nUnset OFFLOAD_OPENMPI, and have Offload build its own with: offload openmpi";
    private static final String OTHER_FOLDER = "\nName another folder with --dir, here and in offload run.";

    /** The size of one file of the journal. */
    private static final long LITTLE_ROOM_BYTES = 80L << 20;

    private HostChecks() {}

    static Finding java() {
        return ModuleLayer.boot().findModule("jdk.compiler").isPresent()
                ? Check.JAVA.ok(Probe.thisJava())
                : Check.JAVA.note(Probe.thisJava() + " has no compiler. To compile programs, name a JDK in JAVA_HOME.");
    }

    static Finding openMpi(ChildProcesses children) throws IOException, InterruptedException {
        ChildProcesses.Outcome found = children.run(
                new ProcessBuilder(Installation.script("openmpi/provide").toString(), "--no-build"));
        if (!found.succeeded()) {
            return Check.OPEN_MPI.failed(
                    found.timedOut()
                            ? "its folder does not answer. Check the mount of OFFLOAD_OPENMPI or OFFLOAD_CACHE."
                            : found.text().replaceFirst("^offload: ", ""));
        }
        Path prefix = Path.of(found.lines().get(found.lines().size() - 1));
        String remedy = System.getenv().getOrDefault("OFFLOAD_OPENMPI", "").isEmpty()
                ? "\nDelete " + prefix + ", and build it again with: offload openmpi"
                : OWN_BUILD;
        Path mpiexec = prefix.resolve("bin/mpiexec");
        if (!Files.isExecutable(mpiexec)) {
            return Check.OPEN_MPI.failed(mpiexec + " cannot be run." + remedy);
        }
        ChildProcesses.Outcome answer = children.run(new ProcessBuilder(mpiexec.toString(), "--version"));
        Matcher release = MPI_RELEASE.matcher(answer.text());
        if (answer.timedOut()) {
            return Check.OPEN_MPI.failed(
                    mpiexec + " gave no answer in " + Durations.format(children.limit()) + "." + remedy);
        }
        if (!release.find()) {
            return Check.OPEN_MPI.failed(mpiexec + " does not tell its version:\n" + answer.text() + remedy);
        }
        String which = release.group(1) + " in " + prefix;
        if (!release.group(2).equals("5") || !Files.exists(prefix.resolve("lib/libmpi_java.so"))) {
            return Check.OPEN_MPI.failed(which + " is not Open MPI 5 with lib/libmpi_java.so." + remedy);
        }
        return Files.exists(prefix.resolve("complete"))
                ? Check.OPEN_MPI.ok(which)
                : Check.OPEN_MPI.note(which + " may lack Offload's patches, which runs on several nodes need.");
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
