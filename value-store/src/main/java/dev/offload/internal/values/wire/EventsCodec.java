package dev.offload.internal.values.wire;

import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreEvents;
import dev.offload.internal.values.StoreUsage;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueRef;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@link StoreEvents} as frames. The connection says which store it is. */
public final class EventsCodec implements StoreEvents {
    private enum Kind {
        FETCHED,
        FETCH_FAILED,
        WRITTEN,
        WRITE_FAILED,
        LISTED,
        USAGE,
        HEARTBEAT
    }

    private final Consumer<FrameWriter> out;

    public EventsCodec(Consumer<FrameWriter> out) {
        this.out = out;
    }

    public static FrameWriter heartbeat() {
        return FrameWriter.of(Kind.HEARTBEAT);
    }

    /** Null for a heartbeat. The event may be delivered once. */
    public static @Nullable Consumer<StoreEvents> decode(FrameReader in, StoreAddress store) {
        return switch (in.constant(Kind.class)) {
            case FETCHED -> events -> events.onFetched(store, in.value());
            case FETCH_FAILED -> events -> events.onFetchFailed(store, in.value(), in.failure());
            case WRITTEN -> events -> events.onWritten(store, in.value());
            case WRITE_FAILED -> events -> events.onWriteFailed(store, in.value(), in.failure());
            case LISTED -> events -> events.onListed(store, in.values());
            case USAGE -> events -> events.onUsage(store, in.usage());
            case HEARTBEAT -> null;
        };
    }

    @Override
    public void onFetched(StoreAddress store, ValueRef value) {
        out.accept(FrameWriter.of(Kind.FETCHED).value(value));
    }

    @Override
    public void onFetchFailed(StoreAddress store, ValueRef value, ValueException failure) {
        out.accept(FrameWriter.of(Kind.FETCH_FAILED).value(value).failure(failure));
    }

    @Override
    public void onWritten(StoreAddress store, ValueRef value) {
        out.accept(FrameWriter.of(Kind.WRITTEN).value(value));
    }

    @Override
    public void onWriteFailed(StoreAddress store, ValueRef value, ValueException failure) {
        out.accept(FrameWriter.of(Kind.WRITE_FAILED).value(value).failure(failure));
    }

    @Override
    public void onListed(StoreAddress store, List<ValueRef> values) {
        out.accept(FrameWriter.of(Kind.LISTED).values(values));
    }

    @Override
    public void onUsage(StoreAddress store, StoreUsage usage) {
        out.accept(FrameWriter.of(Kind.USAGE).usage(usage));
    }

    /** The closing of the connection tells that. */
    @Override
    public void onLost(StoreAddress store, String cause) {}
}
