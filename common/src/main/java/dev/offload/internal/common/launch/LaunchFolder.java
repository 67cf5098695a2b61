package dev.offload.internal.common.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The private folder through which a launcher and its host talk. It outlives the host's restarts, and not the command.
 * Each fact is a small file of lines, so that it survives the death of its writer.
 */
public record LaunchFolder(Path path) {
    public enum Fact {
        /** From the launcher: the faults to inject, one on each line. */
        FAULT_PLAN,
        /** From the launcher: the folder of Offload's own jars, which are not part of the program. */
        OWN_JARS,
        /** From the launcher: the run's folder, if the user named none. */
        DEFAULT_DIR,
        /** From the launcher: the run's folder, whatever the user or the program named. */
        FORCED_DIR,
        /** From the launcher: the run's folder, and then the one of its {@link Epochs} that this command may write. */
        EPOCH,
        /** From the launcher: this command was a standby, and has taken the run over. */
        TOOK_OVER,
        /** From the launcher: the command that cuts a node's link and restores it. */
        LINK_SWITCH,
        /** From the launcher: running tasks are to save, because the run is about to be ended. */
        SUSPEND,
        /** How long each runtime gives them for that. */
        GRACE_MILLIS,
        /** The index of each host whose tasks have saved, or have had their time. */
        SAVED,
        /** Nodes that the run leaves out. */
        LOST_NODES,
        /** Orders from outside the program that also hold for its next host, oldest first. */
        STANDING_ORDERS,
        /** Nodes whose link a fault has cut. */
        CUT_NODES,
        /** A node on which this host could not even start a JVM. */
        UNFIT_NODE,
        /** The number of a fault in the plan, each time it fires. */
        FAULTS_FIRED,
        /** What the user was told: see {@link Notice}. */
        NOTICES,
        /** The run's folder, once a host has opened it. */
        OPENED_DIR,
        /** The folder in it that lasts only as long as the host. */
        LIVE_DIR,
        /** From the launcher: its own process id. */
        SUPERVISOR_PID,
        /** The lease of each host's value stores: see {@link StoreProcesses}. */
        STORE_LEASES,
        /** A line for each host. */
        HOST_PID,
        /** The index of each host that has reached its main class. */
        HOST_STARTED,
        /** The index of each host that has ended only because another was lost. */
        FOLLOWED,
        /** This host journalled something that the next one need not compute. */
        PROGRESS,
        /** The index of each host whose JVM shut down because the program asked for it. */
        ORDERLY_EXIT,
        /** The index of each host whose {@code main} has thrown for lack of memory. */
        MAIN_OUT_OF_MEMORY,
        /** This host halted so that it would be launched again, and why. */
        RELAUNCH_REASON,
        /** For each host that has ended, its index and its status. */
        EXIT_STATUS
    }

    /** The named pipes of a host, which are new in each launch. They keep the program's streams away from mpiexec. */
    public enum Pipe {
        IN,
        OUT,
        ERR,
        /** From the host: see {@link OutputMessage}. */
        MESSAGES,
        ANSWERS
    }

    /** The host's keeper knows these names. */
    public Path pipe(Pipe pipe, int host) {
        return path.resolve(host + "." + pipe.name().toLowerCase(Locale.ROOT));
    }

    /** For mpiexec's session folders, which it leaves when it is killed, and the ranks' scratch. */
    public Path temporary() {
        return path.resolve("tmp");
    }

    public Path file(Fact fact) {
        return path.resolve(fact.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    public boolean has(Fact fact) {
        return !read(fact).isEmpty();
    }

    public Optional<String> first(Fact fact) {
        return read(fact).stream().findFirst();
    }

    public List<String> read(Fact fact) {
        try {
            return Files.exists(file(fact)) ? Files.readAllLines(file(fact)) : List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void add(Fact fact, Object line) {
        try (OutputStream out = new FileOutputStream(file(fact).toFile(), true)) {
            out.write((line.toString().replaceAll("\\R", " ") + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void forget(Fact... facts) {
        for (Fact fact : facts) {
            file(fact).toFile().delete();
        }
    }
}
