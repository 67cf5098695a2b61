package dev.offload.internal.runtime.code;

import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.code.ArgumentObjects.Found;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a call that would draw from its copy of a generator, or add to its copy of an atomic, which the program means
 * its calls to share. What only one call is given is that call's own. Safe for many threads.
 */
final class SharedState {
    private static final String DRAWS = "next.*|ints|longs|doubles|splits?|jumps?|leaps?|copyAnd.*";
    private static final String GENERATOR_TYPES = ".*Random(Generator|Provider)?;";
    private static final String UPDATES = "(add|increment|decrement|getAnd|compareAnd|weakCompare|accumulate|update).*";
    private static final String STARTS_AFRESH = "set|lazySet|reset|setSeed";
    private static final String MOVES_TO_ANOTHER_STREAM = "setSeed|jump.*|leap";

    /** Each to itself, since a class may have its own {@code equals}. */
    private static final Map<Object, WeakReference<Object>> GIVEN = new WeakHashMap<>();

    private record Use(boolean advances, boolean startsAfresh) {}

    private final Map<String, Use> uses = new HashMap<>();
    private final Behaviour task;
    private final Callers callers;
    private final boolean isWork;
    private boolean mainReseeds;

    SharedState(Behaviour task, Callers callers, boolean isWork) {
        this.task = task;
        this.callers = callers;
        this.isWork = isWork;
    }

    synchronized void check(CallName name, List<Found> candidates, @Nullable Object[] arguments) {
        // Once for each object, although one call may hold it twice.
        Object checked = null;
        for (Found found : candidates) {
            String holder = found.holder();
            if (holder == null || !isReached(found) || isResult(found, arguments) || isSame(found.value(), checked)) {
                continue;
            }
            Use use = uses.computeIfAbsent(holder, this::useOf);
            if (ObjectShape.of(found.value()).isGenerator) {
                checkGenerator(name, found.value(), use);
            } else {
                checkAtomic(name, found, holder, use);
            }
            checked = use.advances() ? found.value() : checked;
        }
    }

    private void checkGenerator(CallName name, Object generator, Use use) {
        if (use.advances() && !use.startsAfresh() && wasGiven(generator) && !mainReseeds()) {
            throw new IllegalArgumentException("task " + name + " draws from a "
                    + generator.getClass().getSimpleName()
                    + " that an earlier call was given too. Each call gets a copy, so both would draw the same numbers."
                    + " Give each call a seed, or a generator, of its own.");
        }
    }

    /** Deeper in a task's arguments an atomic is an object's own affair, such as a count of its uses. */
    private void checkAtomic(CallName name, Found atomic, String holder, Use use) {
        boolean isCaptured = isWork && (holder.contains("#arg$") || holder.contains("#val$"));
        boolean mayBeShared = isWork || atomic.parent() == null;
        if (isCaptured
                ? use.advances() || use.startsAfresh()
                : mayBeShared && use.advances() && !use.startsAfresh() && wasGiven(atomic.value())) {
            throw new IllegalArgumentException("task " + name + " changes its copy of a shared "
                    + atomic.value().getClass().getSimpleName()
                    + ", and the change would stay on its rank. Return the value, and add it up in main.");
        }
    }

    /** Not in a container, of which each call may use another element, and only by fields that the task reads. */
    private boolean isReached(Found found) {
        for (Found step = found; step.parent() != null; step = step.parent()) {
            String holder = step.holder();
            if (holder == null || !(holder.contains("#arg$") || task.fieldsRead.contains(holder))) {
                return false;
            }
        }
        return true;
    }

    /** A runnable's third argument comes back as its result. */
    private boolean isResult(Found found, @Nullable Object[] arguments) {
        return isWork && arguments.length > 2 && isSame(found.value(), arguments[2]);
    }

    private Use useOf(String holder) {
        List<String> calls = task.callsOn(List.of(holder)).stream()
                .map(link -> link.call.name)
                .toList();
        return new Use(
                calls.stream().anyMatch(call -> call.matches(DRAWS) || call.matches(UPDATES))
                        || task.handsOver(holder, GENERATOR_TYPES),
                calls.stream().anyMatch(call -> call.matches(STARTS_AFRESH)));
    }

    private boolean mainReseeds() {
        mainReseeds = mainReseeds || callers.mayCall(MOVES_TO_ANOTHER_STREAM);
        return mainReseeds;
    }

    private static boolean wasGiven(Object value) {
        synchronized (GIVEN) {
            WeakReference<Object> earlier = GIVEN.put(value, new WeakReference<>(value));
            return earlier != null && isSame(value, earlier.get());
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSame(Object value, @Nullable Object other) {
        return value == other;
    }
}
