package dev.offload.internal.runtime.client;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.Task;
import dev.offload.internal.common.concurrent.Waits;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Command;
import dev.offload.internal.runtime.submission.CommandQueue;
import dev.offload.internal.runtime.submission.Keys;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Hands out tasks as they complete, and journals that order. A task that an earlier start handed out has a place in
 * that start's order, and such tasks go first: the same program has the same tasks in its window at every step.
 */
final class CompletionOrder<T extends @Nullable Object> implements Iterator<Task<T>> {
    private static final ValueBytes NOTHING = ValueBytes.inline(Payload.EMPTY, 0);

    private final Iterator<Task<T>> source;
    private final int window;
    private final TaskCalls owner;
    private final Resumer resumer;
    private final CommandQueue loop;
    private final TreeMap<Long, TaskHandle<T>> byEarlierOrder = new TreeMap<>();
    private final BlockingQueue<TaskHandle<T>> completed = new LinkedBlockingQueue<>();
    private int inWindow;

    CompletionOrder(Iterator<Task<T>> source, int window, TaskCalls owner, Resumer resumer, CommandQueue loop) {
        this.source = source;
        this.window = window;
        this.owner = owner;
        this.resumer = resumer;
        this.loop = loop;
    }

    @Override
    public boolean hasNext() {
        while (inWindow < window && source.hasNext()) {
            admit(TaskHandle.of(source.next()));
        }
        return inWindow > 0;
    }

    @Override
    public Task<T> next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        TaskHandle<T> task = byEarlierOrder.isEmpty() ? takeCompleted() : takeAsBefore();
        inWindow--;
        return task;
    }

    private void admit(TaskHandle<T> task) {
        Call call = task.callOf(owner);
        long place = resumer.claimHandOut(call);
        if (place >= 0) {
            byEarlierOrder.put(place, task);
        } else {
            owner.demand(call);
            call.completion.whenDone(outcome -> completed.add(task));
        }
        inWindow++;
    }

    private TaskHandle<T> takeAsBefore() {
        TaskHandle<T> task = requireNonNull(byEarlierOrder.pollFirstEntry()).getValue();
        Call call = task.callOf(owner);
        if (!call.earlierResult.answersCall()) {
            call.completion.awaitUninterruptibly(); // Its result was lost, and it runs again.
        }
        return task;
    }

    private TaskHandle<T> takeCompleted() {
        TaskHandle<T> task;
        try {
            Waits.beforeWaitingFor(() -> !completed.isEmpty());
            task = completed.take();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OffloadException("interrupted while waiting for a task to complete", e);
        }
        loop.requireRunning();
        long id = resumer.newId();
        Key key = Keys.ofHandOut(task.callOf(owner));
        // No need to wait: calls that follow from this order reach the journal after it.
        loop.post(new Command.Note(id, key, NOTHING, new CompletableFuture<>()));
        return task;
    }
}
