package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;

import dev.offload.TaskOptions;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.CalledMethod;
import dev.offload.internal.runtime.submission.Command;
import dev.offload.internal.runtime.submission.Submission;
import dev.offload.spi.TaskInvoker;
import dev.offload.spi.TaskMethod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One execution of the program's {@code main}: it makes the calls, cancels a few, and asks for some results. */
final class SimulatedMain {
    private static final TaskOptions UNUSED_DEFAULTS =
            TaskOptions.none().withRetries(0).withMaxRankDeaths(1).withKeepResult(true);

    private final List<CalledMethod> methods;
    private final Consumer<Call> onEnded;
    private final Map<Integer, SimulatedCall> callsByLine = new HashMap<>();
    private final SimulatedWorld world;
    private final Resumer resumer;
    private final SimulatedHost host;
    private final SimulationTaskChecker checker;
    private int stepsLeft;

    SimulatedMain(
            SimulatedWorld world,
            Resumer resumer,
            SimulatedHost host,
            SimulationTaskChecker checker,
            Consumer<Call> onEnded) {
        this.onEnded = onEnded;
        this.world = world;
        this.resumer = resumer;
        this.host = host;
        this.checker = checker;
        methods = List.of(method(1, "Model.even"), method(2, "Model.odd"));
    }

    void start(SimulatedProgram program) {
        long longestGapNanos = world.nanosBetween(10 * MICROSECOND, 2 * SECOND);
        double cancelShare = world.oneOf(List.of(0.0, 0.05, 0.3));
        long delayNanos = 0;
        for (int line : program.callOrder()) {
            delayNanos += world.nanosBetween(MICROSECOND, longestGapNanos);
            later(delayNanos, () -> call(line, program.lines().get(line)));
            if (world.chance(cancelShare)) {
                later(delayNanos + world.nanosBetween(MICROSECOND, 3 * SECOND), () -> cancel(callsByLine.get(line)));
            }
            if (world.chance(0.5)) {
                later(delayNanos + world.nanosBetween(MICROSECOND, SECOND), () -> demand(callsByLine.get(line)));
            }
        }
    }

    boolean isDone() {
        return stepsLeft == 0
                && host.hasRunAllCommands()
                && checker.unfinished().isEmpty();
    }

    private void later(long nanos, Runnable step) {
        stepsLeft++;
        world.after(nanos, () -> {
            stepsLeft--;
            step.run();
        });
    }

    private void call(int number, SimulatedProgram.Line line) {
        SimulatedTask task = line.task();
        List<SimulatedCall> inputs =
                line.inputs().stream().map(callsByLine::get).toList();
        CalledMethod method = methods.get(task.method());
        Payload plain = Payload.of(new byte[] {(byte) task.argument()});
        Arguments arguments = new Arguments(
                Payload.EMPTY,
                plain,
                plain,
                null,
                inputs.stream().map(input -> input.call).toList(),
                List.of(),
                List.of());
        CallName name = new CallName(method.declared.name(), 1, task.argument(), "");
        Submission submission = resumer.identify(method, name, task.options(), arguments);
        Call call = submission.call();
        SimulatedCall made = new SimulatedCall(call, task, inputs);
        world.trace("main", made);
        callsByLine.put(number, made);
        checker.onCall(made);
        if (!call.completion.isDone()) {
            call.completion.whenDone(outcome -> host.checkAfterCommit(() -> onEnded.accept(call)));
        }
        if (!call.earlierResult.answersCall()) {
            host.post(submission);
        }
    }

    private void cancel(SimulatedCall made) {
        if (!made.call.completion.isDone()) {
            world.trace("cancel", made);
            made.cancelled = true;
            boolean interrupt = world.chance(0.5);
            host.post(new Command.Cancel(made.call, interrupt));
        }
    }

    private void demand(SimulatedCall made) {
        checker.onDemand(made);
        if (made.call.completion.isDormant()) {
            host.post(new Command.Demand(made.call));
        }
    }

    private CalledMethod method(int number, String name) {
        return host.methods.of(new TaskMethod(TaskInvoker.class, number, name, name, 0, UNUSED_DEFAULTS));
    }
}
