package dev.offload.internal.runtime.rank;

import dev.offload.internal.fault.FaultPoint;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.Payload;
import dev.offload.internal.runtime.wire.Errand;
import dev.offload.internal.runtime.wire.Link;
import dev.offload.internal.runtime.wire.Report;
import dev.offload.internal.runtime.wire.StagedFile;
import dev.offload.internal.runtime.wire.TaskHeader;
import dev.offload.internal.runtime.wire.TaskPlan;
import dev.offload.internal.runtime.wire.Texts;
import dev.offload.internal.runtime.wire.Thrown;
import java.io.IOException;
import java.nio.IntBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the tasks that the host sends, one after another. It is the same whether the rank is a process or a thread. */
public final class RankLoop {
    private final RankSetup setup;
    private final RankControl control;
    private final TaskStream tasks;
    private final Reporter reporter;
    private final RankMethods methods;
    private final RankLocals locals = new RankLocals();
    private final Codec codec;
    private final RankResidents residents;

    public RankLoop(RankSetup setup, Link link, RankControl control) {
        this.setup = setup;
        this.control = control;
        tasks = new TaskStream(link.reader(), control);
        reporter = new Reporter(link, control);
        methods = new RankMethods(setup.loader());
        codec = new Codec(setup.loader());
        residents = new RankResidents(reporter, new Codec(setup.loader()));
        control.onFetch(new Courier(residents, reporter, control, setup.loader())::onFetch);
    }

    /** Returns when the rank is stopped. */
    public void run() {
        try {
            while (true) {
                runNext();
            }
        } catch (RankStopped stopped) {
            control.end();
            locals.close();
            residents.close();
            control.throwIfCrashed();
        }
    }

    private void runNext() {
        TaskHeader task = tasks.nextTask();
        if (task.has(TaskHeader.NAMES_METHOD)) {
            methods.define(task.method(), tasks.nextPayload());
        }
        control.step();
        if (task.has(TaskHeader.ERRAND)) {
            residents.locked(() -> runErrand(task));
        } else if (control.begin(task.attempt())) {
            reporter.reportTaken(task);
            attempt(task);
        }
        tasks.skipRestOfTask();
    }

    private void runErrand(TaskHeader errand) {
        switch (Errand.of(errand)) {
            case DROP -> residents.drop(errand.attempt());
            case INSTALL -> residents.install(TaskPlan.unpack(tasks.nextPayload()), tasks);
        }
    }

    private void attempt(TaskHeader task) {
        long startNanos = System.nanoTime();
        AttemptContext context = new AttemptContext(setup, locals, control, reporter, codec, task);
        Report verdict = Report.THREW;
        Payload outcome;
        List<StagedFile> outputs = List.of();
        boolean deviceBroke;
        // Says whose fault an exception is. Null while the task's own code runs.
        String stage = "could not read its arguments";
        try {
            @Nullable Object[] arguments = readArguments(task, context);
            control.pass(FaultPoint.TASK_START, task.flags(), task.attempt());
            if (task.has(TaskHeader.TIMED)) {
                reporter.report(Report.RUNNING, task, 0, Payload.EMPTY);
            }
            Loan loan = context.loan();
            if (loan != null) {
                loan.begin();
            }
            stage = null;
            Object result = methods.invoke(task.method(), context, arguments);
            if (loan != null) {
                loan.endTask();
            }
            stage = "could not return its result";
            control.onCodeEnded(task);
            context.passMidway();
            control.end();
            outcome = codec.encode(result);
            outputs = context.sealOutputs();
            if (loan != null) {
                loan.commit();
            }
            verdict = Report.RETURNED;
        } catch (Declined declined) {
            control.end();
            verdict = Report.DECLINED;
            outcome = Payload.EMPTY;
        } catch (Throwable thrown) {
            control.step();
            control.onCodeEnded(task);
            control.end();
            outcome = describe(stage, thrown).pack();
        } finally {
            context.end(verdict == Report.RETURNED);
            Loan loan = context.loan();
            deviceBroke = loan != null && loan.close();
        }
        if (deviceBroke) {
            reporter.report(Report.BROKE, task, 0, Payload.EMPTY);
        }
        for (StagedFile output : outputs) {
            reporter.report(Report.OUTPUT, task, 0, output.pack());
        }
        reporter.report(verdict, task, System.nanoTime() - startNanos, outcome);
        if (deviceBroke) {
            control.parkUntil(() -> false);
        }
    }

    private static Thrown describe(@Nullable String stage, Throwable thrown) {
        if (stage == null) {
            return Thrown.of(thrown);
        }
        return Thrown.of(stage + ": " + (thrown instanceof Error ? thrown : thrown.getMessage()), thrown);
    }

    private @Nullable Object[] readArguments(TaskHeader task, AttemptContext context) throws IOException {
        Loan loan =
                task.has(TaskHeader.HAS_PLAN) ? new Loan(TaskPlan.unpack(tasks.nextPayload()), residents, codec) : null;
        if (loan != null) {
            context.setLoan(loan);
            loan.open(tasks);
        }
        if (task.has(TaskHeader.HAS_SAVE)) {
            context.startFromSave(tasks);
        }
        IntBuffer shape = task.has(TaskHeader.HAS_SHAPE)
                ? Texts.unpack(tasks.nextPayload()).asIntBuffer()
                : null;
        tasks.nextPart();
        control.pass(FaultPoint.INPUT_TRANSFER, task.flags(), task.attempt());
        @Nullable Object[] plain = codec.decodeAll(tasks);
        return shape == null
                ? plain
                : new ShapedArguments(shape, plain, () -> codec.decode(tasks.nextPart()), loan).read();
    }
}
