package dev.offload.internal.values.wire;

import dev.offload.internal.values.Sources;
import dev.offload.internal.values.StoreOrders;
import dev.offload.internal.values.StoreStep;
import dev.offload.internal.values.ValueRef;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;

/** {@link StoreOrders} as frames, and the two that only a process needs. */
public final class OrdersCodec implements StoreOrders {
    private enum Kind {
        PREFETCH,
        WRITE_BEHIND,
        WRITE_UNFORCED,
        FREE,
        KEEP_ONLY,
        LIST,
        DIE_AT,
        DISARM,
        HEARTBEAT,
        END
    }

    private final Consumer<FrameWriter> out;

    public OrdersCodec(Consumer<FrameWriter> out) {
        this.out = out;
    }

    public static FrameWriter heartbeat() {
        return FrameWriter.of(Kind.HEARTBEAT);
    }

    public static FrameWriter end() {
        return FrameWriter.of(Kind.END);
    }

    public static void decode(FrameReader in, StoreOrders orders, Runnable end) {
        Runnable order = switch (in.constant(Kind.class)) {
            case PREFETCH -> () -> orders.prefetch(in.value(), in.number(), in.number(), in.sources());
            case WRITE_BEHIND -> () -> orders.writeBehind(in.value(), in.path());
            case WRITE_UNFORCED -> () -> orders.writeUnforced(in.value(), in.path());
            case FREE -> () -> orders.free(in.number());
            case KEEP_ONLY -> () -> orders.keepOnly(in.numbers());
            case LIST -> orders::list;
            case DIE_AT -> () -> orders.dieAt(in.constant(StoreStep.class));
            case DISARM -> orders::disarm;
            case HEARTBEAT -> () -> {};
            case END -> end;
        };
        order.run();
    }

    @Override
    public void prefetch(ValueRef value, long offset, long length, Sources sources) {
        Objects.checkFromIndexSize(offset, length, value.length());
        out.accept(FrameWriter.of(Kind.PREFETCH)
                .value(value)
                .number(offset)
                .number(length)
                .sources(sources));
    }

    @Override
    public void writeBehind(ValueRef value, Path file) {
        out.accept(FrameWriter.of(Kind.WRITE_BEHIND).value(value).text(file.toAbsolutePath()));
    }

    @Override
    public void writeUnforced(ValueRef value, Path file) {
        out.accept(FrameWriter.of(Kind.WRITE_UNFORCED).value(value).text(file.toAbsolutePath()));
    }

    @Override
    public void free(long id) {
        out.accept(FrameWriter.of(Kind.FREE).number(id));
    }

    @Override
    public void keepOnly(long[] ids) {
        out.accept(FrameWriter.of(Kind.KEEP_ONLY).numbers(ids));
    }

    @Override
    public void list() {
        out.accept(FrameWriter.of(Kind.LIST));
    }

    @Override
    public void dieAt(StoreStep step) {
        out.accept(FrameWriter.of(Kind.DIE_AT).constant(step));
    }

    @Override
    public void disarm() {
        out.accept(FrameWriter.of(Kind.DISARM));
    }
}
