package dev.offload.internal.values.core;

import dev.offload.internal.values.StoreEvents;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** The events that wait for the host's loop. Any thread may add one. */
public final class EventQueue {
    private final Queue<Consumer<StoreEvents>> events = new ConcurrentLinkedQueue<>();
    private volatile Runnable wake = () -> {};

    public void wakeWith(Runnable wakeLoop) {
        wake = wakeLoop;
    }

    public void add(Consumer<StoreEvents> event) {
        events.add(event);
        wake.run();
    }

    public int poll(StoreEvents listener) {
        int count = 0;
        for (Consumer<StoreEvents> event = events.poll(); event != null; event = events.poll()) {
            event.accept(listener);
            count++;
        }
        return count;
    }
}
