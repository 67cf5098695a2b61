package dev.offload.internal.runtime.simulation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The text of a random {@code main}, which may change a little between starts of the host. */
final class Program {
    static final int RESIDENTS = 3;

    /** Each is named for the one of {@link Methods} that it calls, or for what {@code main} does itself. */
    enum Action {
        CALL,
        READ,
        READ_MAPPED,
        OVERWRITE,
        UPDATE,
        COMBINE,
        MAIN_READS,
        MAIN_REPLACES,
        CHECKPOINT;

        boolean isCall() {
            return compareTo(COMBINE) <= 0;
        }

        boolean writes() {
            return this == OVERWRITE || this == UPDATE || this == COMBINE;
        }
    }

    /**
     * One statement.
     *
     * @param name stays with it when the lines change places
     * @param inputs the names of earlier calls since the last checkpoint
     */
    record Line(int name, Action action, Script script, List<Integer> inputs, int resident) {
        /** The second resident of {@link Action#COMBINE}. */
        int other() {
            return (resident + 1) % RESIDENTS;
        }
    }

    private static final List<Action> WITH_RESIDENTS = List.of(
            Action.READ,
            Action.OVERWRITE,
            Action.UPDATE,
            Action.UPDATE,
            Action.UPDATE,
            Action.COMBINE,
            Action.MAIN_READS);

    final List<Line> lines = new ArrayList<>();

    /** How many of the residents it has. */
    final int residents;

    /** Of each resident: one that rides in messages, or one that goes to the stores. */
    final int residentLongs;

    private final List<Integer> callsSinceCheckpoint = new ArrayList<>();
    private final World world;
    private final Scripts scripts;

    Program(World world, Scripts scripts) {
        this.world = world;
        this.scripts = scripts;
        double residentShare = world.oneOf(List.of(0.0, 0.3, 0.9));
        double checkpointShare = world.oneOf(List.of(0.0, 0.0, 0.15));
        residentLongs = world.oneOf(List.of(Script.SMALL_LONGS, Script.BULKY_LONGS));
        int inUse = world.between(1, RESIDENTS);
        residents = residentShare > 0 ? RESIDENTS : 0;
        for (int count = world.between(2, 20); lines.size() < count; ) {
            int resident = world.between(0, inUse - 1);
            if (world.chance(checkpointShare)) {
                add(Action.CHECKPOINT, null, List.of(), resident);
            } else if (world.chance(residentShare)) {
                addUseOf(resident);
            } else if (world.chance(0.1)) {
                Script twins = scripts.harmless(0);
                List<Integer> inputs = randomInputs();
                add(Action.CALL, twins, inputs, resident);
                add(Action.CALL, twins, inputs, resident);
            } else {
                add(Action.CALL, scripts.next(true), randomInputs(), resident);
            }
        }
    }

    /** Returns whether it did. */
    boolean maybeChange() {
        List<Line> before = List.copyOf(lines);
        for (int left = world.chance(0.4) ? lines.size() : 0; left > 0; left--) {
            int at = world.between(1, lines.size() - 1);
            Line first = lines.get(at - 1);
            Line second = lines.get(at);
            if (first.action.isCall() && second.action == Action.CALL && !second.inputs.contains(first.name)) {
                world.mark(Branch.RESUMED_IN_ANOTHER_ORDER);
                Collections.swap(lines, at - 1, at);
            }
        }
        int at = world.between(0, lines.size() - 1);
        Line old = lines.get(at);
        if (old.action.isCall() && world.chance(0.3)) {
            world.mark(Branch.RESUMED_WITH_CHANGED_CALL);
            lines.set(at, new Line(old.name, old.action, scripts.next(false), old.inputs, old.resident));
        }
        return !lines.equals(before);
    }

    private void addUseOf(int resident) {
        Action action = world.chance(0.1)
                ? world.oneOf(List.of(Action.READ_MAPPED, Action.MAIN_REPLACES))
                : world.oneOf(WITH_RESIDENTS);
        if (action == Action.READ && world.chance(0.5)) {
            // A reader that waits for an input, which the next writer must not overtake.
            add(Action.CALL, scripts.next(true), List.of(), resident);
            add(Action.READ, scripts.next(false), List.of(lines.size() - 1), resident);
            action = Action.UPDATE;
        }
        add(
                action,
                action.isCall() ? scripts.next(false) : null,
                action.isCall() ? randomInputs() : List.of(),
                resident);
    }

    private List<Integer> randomInputs() {
        List<Integer> inputs = new ArrayList<>();
        while (!callsSinceCheckpoint.isEmpty() && world.chance(scripts.areAboutData ? 0.55 : 0.25)) {
            inputs.add(world.oneOf(callsSinceCheckpoint));
        }
        return inputs;
    }

    private void add(Action action, Script script, List<Integer> inputs, int resident) {
        if (action.isCall()) {
            callsSinceCheckpoint.add(lines.size());
        } else if (action == Action.CHECKPOINT) {
            callsSinceCheckpoint.clear();
        }
        lines.add(new Line(lines.size(), action, script, inputs, resident));
    }
}
