package dev.offload.internal.values.server;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.values.StoreEvents;
import dev.offload.internal.values.StoreOrders;
import dev.offload.internal.values.core.Store;
import dev.offload.internal.values.setup.StoreSpec;
import dev.offload.internal.values.wire.EventsCodec;
import dev.offload.internal.values.wire.FrameWriter;
import dev.offload.internal.values.wire.OrdersCodec;
import dev.offload.internal.values.wire.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Takes a host's orders, and sends it events from a thread of its own, so that a stopped host holds up no step. */
final class HostConnection {
    private final BlockingQueue<Consumer<StoreEvents>> events = new LinkedBlockingQueue<>();
    private final Wire wire;
    private final long heartbeatMillis;
    private volatile boolean closed;

    HostConnection(Wire wire, StoreSpec spec) {
        this.wire = wire;
        heartbeatMillis = spec.timeoutMillis() / 4;
        // A host that is only paused may come back. The heartbeats have the kernel find out if its node is gone.
        wire.setTimeout(Wire.FOR_EVER);
    }

    void serve(Store store) throws IOException {
        StoreOrders orders = store.attachHost(event -> {
            if (!closed) {
                events.add(event);
            }
        });
        Daemons.start("offload-store-events", this::sendEvents);
        while (true) {
            OrdersCodec.decode(wire.receive(), orders, StoreMain::end);
        }
    }

    private void sendEvents() {
        List<FrameWriter> frames = new ArrayList<>();
        EventsCodec codec = new EventsCodec(frames::add);
        try {
            while (true) {
                Consumer<StoreEvents> event = events.poll(heartbeatMillis, TimeUnit.MILLISECONDS);
                if (event != null) {
                    event.accept(codec);
                } else {
                    frames.add(EventsCodec.heartbeat());
                }
                for (FrameWriter frame : frames) {
                    wire.send(frame);
                }
                frames.clear();
            }
        } catch (IOException | InterruptedException hostIsGone) {
            closed = true;
            wire.close();
        }
    }
}
