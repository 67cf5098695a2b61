package dev.offload.internal.runtime.simulation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Holds the promises about tasks that are not deterministic, for a whole run. Each attempt of one draws a new number,
 * and each value bears a stamp that stands for all the draws that it came of.
 */
final class Makings {
    /** The stamp of a value that came of two makings of another. An attempt may make one, but it must not count. */
    private static final long MIXED = -1;

    /** For each stamp, the draw of each call. */
    private final Map<Long, Map<Long, Long>> drawsByStamp = new HashMap<>(Map.of(0L, Map.of()));

    private final Map<Long, Long> seenByMain = new HashMap<>();
    private final Set<Script> drawn = new HashSet<>();
    private final World world;
    private long lastDraw;
    private boolean repeatableDrewAgain;

    Makings(World world) {
        this.world = world;
    }

    /** For what an attempt makes of these values. {@code start} tells its call from others with the same script. */
    long stampOf(Script script, long start, List<?> values) {
        if (script.erratic() && !drawn.add(script) && script.isRepeatable()) {
            repeatableDrewAgain = true;
        }

        Map<Long, Long> draws = new TreeMap<>();
        if (!addDraws(values, draws)) {
            return MIXED;
        }
        if (script.erratic()) {
            draws.put(Script.mix(start, script.number()), ++lastDraw);
        }
        long stamp = draws.values().stream().reduce(0L, Script::mix);
        drawsByStamp.put(stamp, draws);
        return stamp;
    }

    void onSeenByMain(Object value, Object source) {
        Map<Long, Long> draws = new HashMap<>();
        world.check(addDraws(value, draws), "two makings of a value were mixed", source);
        world.check(addDraws(value, seenByMain), "main was given a changed answer in silence", source);
        world.markIf(!draws.isEmpty() && repeatableDrewAgain, Branch.SAW_ONE_OF_SEVERAL_MAKINGS);
    }

    void onDiverged(String message) {
        world.check(repeatableDrewAgain, "the run failed, though all that ran again was deterministic", message);
        world.mark(Branch.DIVERGED);
    }

    /** For when the program has changed, or the journal has lost what {@code main} was given. */
    void forgetSeen() {
        seenByMain.clear();
    }

    /** Returns false if one of them contradicts another. */
    private boolean addDraws(Object value, Map<Long, Long> to) {
        if (value instanceof List<?> values) {
            return values.stream().allMatch(each -> addDraws(each, to));
        }
        long stamp = ((long[]) value)[Script.STAMP];
        return stamp != MIXED
                && drawsByStamp.get(stamp).entrySet().stream()
                        .allMatch(draw -> to.computeIfAbsent(draw.getKey(), call -> draw.getValue())
                                .equals(draw.getValue()));
    }
}
