package dev.offload.internal.runtime.rank;

import static java.util.Objects.requireNonNull;

import dev.offload.Task;
import dev.offload.TaskOptions;
import dev.offload.internal.api.TaskFailure;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.call.FlatArguments;
import dev.offload.internal.runtime.call.Types;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import dev.offload.internal.runtime.codec.bytes.Keyed;
import dev.offload.internal.runtime.protocol.AttemptRequest;
import dev.offload.internal.runtime.protocol.ChildOutcome;
import dev.offload.internal.runtime.protocol.MethodAddress;
import dev.offload.internal.runtime.protocol.TaskHeader;
import dev.offload.internal.runtime.rank.control.TaskStream;
import dev.offload.spi.TaskMethod;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The tasks that one attempt has called. While it waits for one, its rank runs other tasks on the same thread. */
final class ChildTasks {
    static final int MOST_DEPTH = 64;
    /** A call waits while this many are unfinished, so that one task cannot flood the host. */
    private static final int MOST_UNFINISHED = 1024;

    /** The host is asked for room each time that the arguments sent have grown by this much. */
    private static final long BYTES_BETWEEN_QUESTIONS = 1 << 20;

    private final Map<Integer, ChildTask<?>> unfinished = new HashMap<>();
    /** By the id of the task that failed. Its dependants share its failure. */
    private final Map<Long, TaskFailure> unseenFailures = new LinkedHashMap<>();

    private final Set<Long> seenFailures = new HashSet<>();
    private final TaskHeader task;
    private final int depth;
    private final RankParts rank;
    private final Runnable requireTaskThread;
    private int calls;
    private long bytesSinceQuestion;
    private @Nullable Boolean hostHasRoom;

    ChildTasks(TaskHeader task, int depth, RankParts rank, Runnable requireTaskThread) {
        this.task = task;
        this.depth = depth;
        this.rank = rank;
        this.requireTaskThread = requireTaskThread;
    }

    <T extends @Nullable Object> Task<T> call(TaskMethod method, TaskOptions overrides, @Nullable Object[] values) {
        CallOptions options = CallOptions.of(method.options(), overrides);
        CallName name = CallName.of(method.name(), values, options.label());
        if (depth >= MOST_DEPTH) {
            throw new IllegalStateException(
                    "task " + name + " cannot be called: tasks nest " + MOST_DEPTH + " deep at most");
        }
        AttemptRequest.Call request = requestFor(method, options, name, values);
        if (unfinished.size() >= MOST_UNFINISHED) {
            await(() -> unfinished.size() <= MOST_UNFINISHED / 2, Long.MAX_VALUE);
        }
        if (bytesSinceQuestion >= BYTES_BETWEEN_QUESTIONS) {
            awaitRoom();
        }
        bytesSinceQuestion += request.bytes();
        ChildTask<T> child = new ChildTask<>(this, calls++, name);
        unfinished.put(child.number, child);
        rank.reporter().ask(task.attempt(), request, rank.codec());
        return child;
    }

    /** Returns whether the condition holds. */
    boolean await(BooleanSupplier condition, long timeoutNanos) {
        requireTaskThread.run();
        if (!condition.getAsBoolean()) {
            rank.loop().runOthersUntil(task, condition, timeoutNanos);
        }
        return condition.getAsBoolean();
    }

    /** As {@code close()} does for {@code main}: waits for all, and throws a failure that the task has not looked at. */
    void finish() {
        await(unfinished::isEmpty, Long.MAX_VALUE);
        for (TaskFailure failure : unseenFailures.values()) {
            throw failure.toException("a task that it called failed, and its result was never asked for: ");
        }
    }

    void cancel(int child, boolean interrupt) {
        requireTaskThread.run();
        rank.reporter().ask(task.attempt(), new AttemptRequest.Cancel(child, interrupt), rank.codec());
    }

    void onRoom(boolean hasRoom) {
        hostHasRoom = hasRoom;
    }

    void onEnded(TaskStream tasks) {
        ChildOutcome outcome = Types.cast(ChildOutcome.class, rank.codec().decode(tasks.nextPart()));
        requireNonNull(unfinished.remove(outcome.child())).end(outcome, tasks.nextPayload());
        if (outcome.failure() != null && !seenFailures.contains(outcome.failedTask())) {
            unseenFailures.put(outcome.failedTask(), outcome.failure());
        }
    }

    void onSeen(long failedTask) {
        seenFailures.add(failedTask);
        unseenFailures.remove(failedTask);
    }

    @Nullable
    Object decode(Payload result) {
        return rank.codec().decode(result);
    }

    /** A parent may always have one child, so that those who hold the room can finish. */
    private void awaitRoom() {
        while (!unfinished.isEmpty() && !askForRoom()) {
            int before = unfinished.size();
            await(() -> unfinished.isEmpty() || unfinished.size() < before, Long.MAX_VALUE);
        }
        bytesSinceQuestion = 0;
    }

    private boolean askForRoom() {
        hostHasRoom = null;
        rank.reporter().ask(task.attempt(), new AttemptRequest.Room(), rank.codec());
        await(() -> hostHasRoom != null, Long.MAX_VALUE);
        return Boolean.TRUE.equals(hostHasRoom);
    }

    private AttemptRequest.Call requestFor(
            TaskMethod method, CallOptions options, CallName name, @Nullable Object[] values) {
        try {
            FlatArguments<Integer> flat =
                    new FlatArguments<>(values, rank.codec(), this::numberOf, FlatArguments.Residents.NONE);
            options.check(name, false, !flat.distributed.isEmpty());
            Keyed plain = flat.plain();
            Payload formatOne = task.has(TaskHeader.FORMAT_ONE) ? flat.plainInFormatOne() : null;
            return new AttemptRequest.Call(
                    MethodAddress.of(method),
                    options,
                    name,
                    flat.inputs,
                    flat.shape(),
                    plain.bytes(),
                    plain.identity(),
                    formatOne,
                    flat.distributed);
        } catch (CodecException e) {
            throw new IllegalArgumentException("task " + name + " cannot take its arguments: " + e.getMessage(), e);
        }
    }

    private Integer numberOf(Task<?> input) {
        if (input instanceof ChildTask<?> child && equals(child.parent)) {
            return child.number;
        }
        throw new IllegalArgumentException(
                "task " + input + " was not called by this attempt. Pass its result instead.");
    }
}
