package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;

import java.util.ArrayList;
import java.util.List;

/** A random graph of calls, which may change a little between starts of the host. */
final class SimulatedProgram {
    /** One call in the text of {@code main}. Its inputs are the numbers of earlier lines. */
    record Line(SimulatedTask task, List<Integer> inputs) {}

    private final SimulatedWorld world;
    private final List<Line> lines = new ArrayList<>();
    // A program has a character of its own, because an even mix of everything never reaches the extremes.
    private final long longestStepNanos;
    private final double viceShare;
    private final List<SimulatedTask.Vice> vices;
    private int tasksMade;
    private boolean reordered;

    SimulatedProgram(SimulatedWorld world) {
        this.world = world;
        longestStepNanos = world.nanosBetween(50 * MICROSECOND, 60 * SECOND);
        viceShare = world.oneOf(List.of(0.0, 0.1, 0.3, 0.9));
        List<SimulatedTask.Vice> all = List.of(SimulatedTask.Vice.values());
        vices = world.chance(0.5) ? all : List.of(world.oneOf(all));
        int mostInputs = world.between(0, 3);
        for (int count = world.between(1, 30); lines.size() < count; ) {
            lines.add(lines.isEmpty() ? new Line(newTask(), List.of()) : newLine(mostInputs));
        }
    }

    List<Line> lines() {
        return lines;
    }

    void maybeChange() {
        reordered = world.chance(0.4);
        world.markIf(reordered, SimulationBranch.RESUMED_IN_ANOTHER_ORDER);
        if (world.chance(0.3)) {
            int changed = world.between(0, lines.size() - 1);
            lines.set(changed, new Line(newTask(), lines.get(changed).inputs()));
        }
    }

    /** The numbers of all lines, each after its inputs. */
    List<Integer> callOrder() {
        List<Integer> order = new ArrayList<>();
        for (int line = 0; line < lines.size(); line++) {
            int lastInput = lines.get(line).inputs().stream()
                    .mapToInt(order::indexOf)
                    .max()
                    .orElse(-1);
            order.add(reordered ? world.between(lastInput + 1, line) : line, line);
        }
        return order;
    }

    private Line newLine(int mostInputs) {
        if (world.chance(0.15)) {
            return world.oneOf(lines);
        }
        List<Integer> inputs = new ArrayList<>();
        for (int count = world.between(0, mostInputs); inputs.size() < count; ) {
            inputs.add(world.between(0, lines.size() - 1));
        }
        return new Line(world.chance(0.15) ? world.oneOf(lines).task() : newTask(), inputs);
    }

    private SimulatedTask newTask() {
        SimulatedTask.Vice vice = world.chance(viceShare) ? world.oneOf(vices) : SimulatedTask.Vice.NONE;
        return SimulatedTask.random(world, tasksMade++, vice, longestStepNanos);
    }
}
