package dev.offload.internal.runtime.loop.values;

import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.DataEvent.Purpose;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.internal.runtime.stored.LocatedValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Those who wait until a value can be read. */
public final class ValueWaiters {
    private record Waiter(Purpose purpose, Consumer<LocatedValue> onReady, Consumer<Thrown> onLost) {}

    private final Map<Long, List<Waiter>> byValue = new HashMap<>();
    private final Consumer<Event> nextEvent;

    /** {@code nextEvent} may be called from within an effect. */
    public ValueWaiters(Consumer<Event> nextEvent) {
        this.nextEvent = nextEvent;
    }

    /** The value is held meanwhile. */
    public void want(long value, Purpose purpose, Consumer<LocatedValue> onReady, Consumer<Thrown> onLost) {
        byValue.computeIfAbsent(value, first -> new ArrayList<>(1)).add(new Waiter(purpose, onReady, onLost));
        nextEvent.accept(new DataEvent.Counted(value, DataEvent.Claim.HELD));
        nextEvent.accept(new DataEvent.Wanted(value, purpose));
    }

    public boolean isWantedFor(long value, Purpose purpose) {
        return byValue.getOrDefault(value, List.of()).stream().anyMatch(waiter -> waiter.purpose == purpose);
    }

    public void onDelivered(long value, LocatedValue stored) {
        boolean durable = stored.bytes().inline() != null || stored.sources().saved() != null;
        take(value, waiter -> durable || waiter.purpose == Purpose.READ)
                .forEach(waiter -> waiter.onReady.accept(stored));
    }

    public void onGivenUp(long value, Thrown reason) {
        take(value, waiter -> true).forEach(waiter -> waiter.onLost.accept(reason));
    }

    private List<Waiter> take(long value, Predicate<Waiter> served) {
        List<Waiter> all = byValue.getOrDefault(value, new ArrayList<>());
        List<Waiter> taken = all.stream().filter(served).toList();
        all.removeIf(served);
        if (all.isEmpty()) {
            byValue.remove(value);
        }
        taken.forEach(waiter -> nextEvent.accept(new DataEvent.Counted(value, DataEvent.Claim.RELEASED)));
        return taken;
    }
}
