package dev.offload.internal.runtime.loop.channels;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.protocol.MessageHeader;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.protocol.TaskHeader;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.CalledMethod;
import dev.offload.internal.transport.link.Ring;
import dev.offload.internal.transport.link.RingWriter;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The tasks on their way to one rank. What the ring cannot take yet waits here, by reference. */
final class Outbox {
    private static final int OPTIONAL_PARTS =
            TaskHeader.NAMES_METHOD | TaskHeader.HAS_PLAN | TaskHeader.HAS_SAVE | TaskHeader.HAS_SHAPE;

    private final RingWriter ring;
    private final Deque<byte[]> waiting = new ArrayDeque<>();
    private final Set<CalledMethod> namedMethods = new HashSet<>();
    private final ByteBuffer fields = ByteBuffer.allocate(MessageHeader.BYTES);
    private int sentOfFirst;

    Outbox(RingWriter ring) {
        this.ring = ring;
    }

    void add(Delivery delivery, int traps) {
        AttemptEffect.Dispatch dispatch = delivery.dispatch();
        Call call = delivery.call();
        Arguments arguments = delivery.arguments();
        Payload plan = delivery.plan();
        Payload save = delivery.save();
        int flags = call.journalFlags
                | (namedMethods.add(call.method) ? TaskHeader.NAMES_METHOD : 0)
                | (save != null ? TaskHeader.HAS_SAVE : 0)
                | (arguments.shape().length() > 0 ? TaskHeader.HAS_SHAPE : 0)
                | (plan == null ? 0 : TaskHeader.HAS_PLAN)
                | (dispatch.besideWaiting() ? TaskHeader.BESIDE_WAITING : 0)
                | (delivery.checkReads() ? TaskHeader.CHECK_READS : 0)
                | (call.options.demand().isCommand() ? TaskHeader.IS_COMMAND : 0)
                | (dispatch.announce() ? TaskHeader.ANNOUNCE : 0)
                | (call.options.policy().timeoutNanos() > 0 ? TaskHeader.TIMED : 0);
        TaskHeader header = new TaskHeader(
                dispatch.attempt(), call.id, call.seed, dispatch.number(), call.method.number, flags, traps);
        int parts = Integer.bitCount(flags & OPTIONAL_PARTS)
                + 1
                + arguments.inputs().size();
        MessageHeader.write(header, parts, fields);
        addFields();
        if (header.has(TaskHeader.NAMES_METHOD)) {
            addPart(call.method.address);
        }
        if (plan != null) {
            addPart(plan);
        }
        if (save != null) {
            addPart(save);
        }
        if (header.has(TaskHeader.HAS_SHAPE)) {
            addPart(arguments.shape());
        }
        addPart(arguments.plain());
        addParts(delivery.inputs());
    }

    void add(RankRequest request) {
        MessageHeader.write(request, fields);
        addFields();
        addParts(request.parts());
    }

    /** Sends one ring's worth at most, so that a large transfer cannot hold the loop. Returns how many bytes. */
    int flush() {
        int sent = 0;
        while (!waiting.isEmpty() && sent < Ring.CAPACITY) {
            byte[] first = waiting.getFirst();
            int count = ring.write(first, sentOfFirst, first.length - sentOfFirst);
            sent += count;
            sentOfFirst += count;
            if (sentOfFirst < first.length) {
                break;
            }
            waiting.removeFirst();
            sentOfFirst = 0;
            ring.publish();
        }
        ring.publish();
        return sent;
    }

    /** False if there is more to do after all. */
    boolean prepareToSleep() {
        ring.setAsleep(!waiting.isEmpty());
        return waiting.isEmpty() || !ring.hasSpace();
    }

    /** By index, as are the chunks, so that a task allocates no iterators. */
    private void addParts(List<Payload> parts) {
        for (int i = 0; i < parts.size(); i++) {
            addPart(parts.get(i));
        }
    }

    private void addPart(Payload part) {
        fields.clear().putLong(part.length());
        addFields();
        for (int i = 0; i < part.chunks().size(); i++) {
            byte[] chunk = part.chunks().get(i);
            int written = waiting.isEmpty() ? ring.write(chunk, 0, chunk.length) : 0;
            if (written < chunk.length) {
                hold(chunk, written);
            }
        }
    }

    private void addFields() {
        int length = fields.position();
        int written = waiting.isEmpty() ? ring.write(fields.array(), 0, length) : 0;
        if (written < length) {
            hold(Arrays.copyOf(fields.array(), length), written);
        }
    }

    private void hold(byte[] bytes, int alreadyWritten) {
        if (waiting.isEmpty()) {
            sentOfFirst = alreadyWritten;
        }
        waiting.add(bytes);
    }
}
