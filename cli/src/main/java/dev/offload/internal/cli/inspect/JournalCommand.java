package dev.offload.internal.cli.inspect;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.run.model.HostModel;
import dev.offload.internal.run.model.RunModel;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code offload journal}. */
@Command(
        name = "journal",
        description = "List the tasks of a run with their attempts, or check its journal for damage.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class JournalCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "DIR", description = "The folder of the run.")
    Path dir;

    @Mixin
    TaskFilter filter;

    @Option(names = "--json", description = "Print a JSON object for each task, one a line.")
    boolean json;

    @Option(
            names = "--verify",
            description = "Check every frame, blob and stored copy instead. Exits with 1 for damage.")
    boolean verify;

    @Override
    public Integer call() {
        filter.check();
        if (verify && filter.isGiven()) {
            throw new OffloadException("--verify checks the whole journal, so it takes no filter");
        }
        try (Lines out = new Lines(spec.commandLine().getOut())) {
            if (verify) {
                Verification found = Verification.of(dir);
                found.print(out, json);
                return found.damage().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
            }
            RunModel run = RunModels.read(dir);
            warnOfGaps(run, spec);
            list(run, out);
            return ExitCode.OK;
        }
    }

    static void warnOfGaps(RunModel run, CommandSpec command) {
        try (Lines err = new Lines(command.commandLine().getErr())) {
            if (run.isSinceCheckpoint()) {
                err.add(Notice.note("the journal begins at the last checkpoint of main")
                        .line());
            }
            run.damage()
                    .forEach(damage -> err.add(
                            Notice.error("the journal is damaged: " + damage).line()));
        }
    }

    private void list(RunModel run, Lines out) {
        long listed = 0;
        for (HostModel host : run.hosts()) {
            TaskListing listing = new TaskListing(host, !filter.ids.isEmpty(), out);
            var ids = filter.select(host).iterator();
            for (; listed < filter.limit && !out.isUnread() && ids.hasNext(); listed++) {
                if (json) {
                    listing.addJson(ids.nextLong());
                } else {
                    listing.addText(ids.nextLong());
                }
            }
        }
        if (listed == 0 && filter.limit > 0) {
            spec.commandLine()
                    .getErr()
                    .println(Notice.note("no task " + (filter.isGiven() ? "matches" : "is in the journal"))
                            .line());
        }
    }
}
