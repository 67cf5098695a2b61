package dev.offload.internal.runtime.host;

import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.List;

/** A real call, with what the simulation knows about it. */
final class SimulatedCall {
    final Call call;
    final SimulatedTask task;
    final List<SimulatedCall> inputs;
    final SimulatedTask.Progress resultWithoutFaults;
    boolean cancelled;

    SimulatedCall(Call call, SimulatedTask task, List<SimulatedCall> inputs) {
        this.call = call;
        this.task = task;
        this.inputs = inputs;
        resultWithoutFaults = task.resultOf(
                inputs.stream().map(input -> input.resultWithoutFaults).toList());
    }

    boolean inherits(Outcome outcome) {
        return inputs.stream().anyMatch(input -> outcome.equals(input.call.completion.outcome()));
    }

    @Override
    public String toString() {
        return "task " + call.id + " " + task;
    }
}
