package dev.offload.internal.values.process;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreEvents;
import dev.offload.internal.values.StoreOrders;
import dev.offload.internal.values.wire.EventsCodec;
import dev.offload.internal.values.wire.FrameWriter;
import dev.offload.internal.values.wire.OrdersCodec;
import dev.offload.internal.values.wire.Role;
import dev.offload.internal.values.wire.Welcome;
import dev.offload.internal.values.wire.Wire;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The host's connection to one store. Orders wait in a queue, also while it connects. */
final class StoreLink {
    interface Connector {
        Wire connect() throws IOException;
    }

    private final BlockingQueue<FrameWriter> queue = new LinkedBlockingQueue<>();
    final StoreOrders orders = new OrdersCodec(queue::add);

    /** Once the store has closed the connection, or is lost. */
    final CompletableFuture<Void> ended = new CompletableFuture<>();

    private final StoreAddress address;
    private final long heartbeatMillis;
    private volatile @Nullable Wire wire;

    StoreLink(StoreAddress address, long timeoutMillis) {
        this.address = address;
        heartbeatMillis = timeoutMillis / 4;
    }

    void start(Connector connector, Consumer<Consumer<StoreEvents>> onEvent, Consumer<IOException> onLost) {
        Daemons.start("offload-store-events", () -> {
            try (Wire connected = connector.connect()) {
                wire = connected;
                if (!ended.isDone()) {
                    receive(connected, onEvent);
                }
            } catch (IOException e) {
                if (ended.complete(null)) {
                    onLost.accept(e);
                }
            }
            // Wakes the other thread.
            queue.add(OrdersCodec.heartbeat());
        });
    }

    void orderEnd() {
        queue.add(OrdersCodec.end());
    }

    void close() {
        ended.complete(null);
        Optional.ofNullable(wire).ifPresent(Wire::close);
    }

    private void receive(Wire connected, Consumer<Consumer<StoreEvents>> onEvent) throws IOException {
        if (Welcome.ask(connected, FrameWriter.of(Role.HOST)).address().id() != address.id()) {
            throw new IOException("another has taken its place");
        }
        Daemons.start("offload-store-orders", () -> send(connected));
        while (true) {
            Optional.ofNullable(EventsCodec.decode(connected.receive(), address))
                    .ifPresent(onEvent);
        }
    }

    private void send(Wire connected) {
        try {
            while (!ended.isDone()) {
                FrameWriter order = queue.poll(heartbeatMillis, TimeUnit.MILLISECONDS);
                connected.send(order != null ? order : OrdersCodec.heartbeat());
            }
        } catch (IOException | InterruptedException e) {
            // The other thread reports it.
            connected.close();
        }
    }
}
