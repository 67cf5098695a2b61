package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The finished writers that may have to run again, with their arguments. */
final class LineageCalls {
    /** Roughly what the objects of a call take. */
    private static final long OVERHEAD_BYTES = 1024;

    private static final class Recipe {
        final Call call;
        final Arguments arguments;
        long bytes;

        Recipe(Call call, Arguments arguments) {
            this.call = call;
            this.arguments = arguments;
        }
    }

    private final Map<Long, Recipe> byTask = new HashMap<>();
    private final long limitBytes;
    private final Consumer<Event> events;
    private long bytes;

    LineageCalls(long limitBytes, Consumer<Event> events) {
        this.limitBytes = limitBytes;
        this.events = events;
    }

    /** Whether the checkpoints that the limit forces have fallen behind. */
    boolean isOverflowing() {
        return bytes > 2 * limitBytes;
    }

    void add(Call call, Arguments arguments) {
        byTask.put(call.id, new Recipe(call, arguments));
    }

    /** Until then, its arguments count as outstanding work. */
    void onFinished(Call call) {
        Recipe recipe = byTask.get(call.id);
        if (recipe != null) {
            recipe.bytes = OVERHEAD_BYTES
                    + recipe.arguments.plain().length()
                    + call.result().length();
            for (Call input : recipe.arguments.inputs()) {
                recipe.bytes += input.outcome instanceof Outcome.Value value
                        ? value.bytes().length()
                        : 0;
            }
            count(recipe.bytes);
        }
    }

    void forget(long task) {
        count(-requireNonNull(byTask.remove(task)).bytes);
    }

    Optional<Call> rebuildOf(long task) {
        return Optional.ofNullable(byTask.get(task)).map(recipe -> recipe.call.asRebuild(recipe.arguments));
    }

    private void count(long change) {
        boolean wasFull = bytes > limitBytes;
        bytes += change;
        if (bytes > limitBytes != wasFull) {
            events.accept(new DataEvent.LineageFull(!wasFull));
        }
    }
}
