package dev.offload.internal.values.wire;

import dev.offload.internal.values.Sources;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.core.StoreCalls;
import org.jspecify.annotations.Nullable;

/** {@link StoreCalls} as frames. An answer is a flag, and then the result or a failure. */
public abstract class CallsCodec implements StoreCalls {
    private enum Kind {
        EXTEND,
        SEAL,
        OPEN,
        RELEASE,
        DISCARD
    }

    /** Sends a frame, and waits for its answer. */
    protected abstract FrameReader ask(FrameWriter call);

    protected abstract void tell(FrameWriter call);

    /** Carries a call out, and returns its answer if it has one. */
    public static @Nullable FrameWriter answer(FrameReader in, StoreCalls calls) {
        FrameWriter done = new FrameWriter().flag(true);
        try {
            return switch (in.constant(Kind.class)) {
                case EXTEND -> done.grant(calls.extend(in.number(), in.count(), in.count(), in.flag()));
                case SEAL -> done.value(calls.seal(in.number(), in.number(), in.counts()));
                case OPEN -> done.grant(calls.open(in.value(), in.range(), in.sources()));
                case RELEASE -> {
                    calls.release(in.number());
                    yield null;
                }
                case DISCARD -> {
                    calls.discard(in.number());
                    yield null;
                }
            };
        } catch (ValueException e) {
            return new FrameWriter().flag(false).failure(e);
        }
    }

    @Override
    public Grant extend(long ticket, int keep, int more, boolean onDisk) {
        return resultOf(FrameWriter.of(Kind.EXTEND)
                        .number(ticket)
                        .count(keep)
                        .count(more)
                        .flag(onDisk))
                .grant();
    }

    @Override
    public ValueRef seal(long ticket, long length, int[] crcs) {
        return resultOf(FrameWriter.of(Kind.SEAL).number(ticket).number(length).counts(crcs))
                .value();
    }

    @Override
    public Grant open(ValueRef value, BlockRange range, Sources sources) {
        return resultOf(FrameWriter.of(Kind.OPEN).value(value).range(range).sources(sources))
                .grant();
    }

    @Override
    public void release(long ticket) {
        tell(FrameWriter.of(Kind.RELEASE).number(ticket));
    }

    @Override
    public void discard(long id) {
        tell(FrameWriter.of(Kind.DISCARD).number(id));
    }

    private FrameReader resultOf(FrameWriter call) {
        FrameReader answer = ask(call);
        if (!answer.flag()) {
            throw answer.failure();
        }
        return answer;
    }
}
