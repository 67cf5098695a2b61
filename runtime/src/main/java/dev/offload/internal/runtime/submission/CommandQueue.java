package dev.offload.internal.runtime.submission;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.concurrent.Waits;
import dev.offload.internal.common.launch.FatalError;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one way from the program's threads to the host's loop. It also tells them when the loop has stopped, and why. */
public final class CommandQueue {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    private final Queue<Command> commands = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean loopAsleep = new AtomicBoolean();
    private final AtomicReference<Outcome.@Nullable Stopped> stopped = new AtomicReference<>();
    private final CompletableFuture<Boolean> loopEnded = new CompletableFuture<>();
    private final Runnable wakeLoop;

    public CommandQueue(Runnable wakeLoop) {
        this.wakeLoop = wakeLoop;
    }

    /** Does not wait. */
    public void post(Command command) {
        try {
            commands.add(command);
        } catch (OutOfMemoryError e) {
            // Its call is counted already, so a program that caught this would wait for it for ever.
            FatalError.halt(Thread.currentThread(), e);
        }
        if (stopped.get() != null) {
            abandonCommands();
        } else {
            wakeLoopIfAsleep();
        }
    }

    /** Posts the command, and waits until it is done. An interrupt does not end the wait. */
    public void ask(Function<CompletableFuture<Boolean>, Command> command) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        post(command.apply(done));
        Waits.join(CompletableFuture.anyOf(done, loopEnded));
        if (!done.isDone()) {
            requireRunning();
        }
    }

    /** Posts the command, and waits for its answer, which may take as long as tasks do. */
    public <T> T await(String what, Function<CompletableFuture<T>, Command> command) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        post(command.apply(answer));
        try {
            return await(answer, NO_LIMIT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OffloadException("interrupted while waiting for " + what, e);
        } catch (TimeoutException e) {
            throw new IllegalStateException("there was no time limit", e);
        }
    }

    /** Waits for the answer to a command that has been posted. */
    public <T> T await(CompletableFuture<T> answer, long timeoutNanos) throws InterruptedException, TimeoutException {
        try {
            CompletableFuture<Object> either = CompletableFuture.anyOf(answer, loopEnded);
            var unused = timeoutNanos == NO_LIMIT ? Waits.get(either) : either.get(timeoutNanos, TimeUnit.NANOSECONDS);
            if (!answer.isDone()) {
                requireRunning();
            }
            return answer.get();
        } catch (ExecutionException e) {
            throw new OffloadException(
                    String.valueOf(requireNonNull(e.getCause()).getMessage()));
        }
    }

    /** For a caller that has met a failure which is not its own. Returns what it should throw. */
    public OffloadException stopFor(OffloadException failure) {
        if (stopped.get() == null) {
            await("the host", never -> new Command.Stop(failure));
        }
        return requireNonNull(stopped.get()).toException();
    }

    public void requireRunning() {
        Outcome.Stopped stop = stopped.get();
        if (stop != null) {
            throw stop.toException();
        }
    }

    /** Returns when the ranks are gone and the journal is closed. */
    public void stopLoop(String reason) {
        markStopped(new Outcome.Stopped(new OffloadException(reason)));
        wakeLoop.run();
        Waits.join(loopEnded);
    }

    /** For a thread that has just given the loop something to do. */
    public void wakeLoopIfAsleep() {
        if (loopAsleep.get() && loopAsleep.compareAndSet(true, false)) {
            wakeLoop.run();
        }
    }

    /** This and the methods below it are the loop's side. */
    public @Nullable Command poll() {
        return commands.poll();
    }

    public boolean isEmpty() {
        return commands.isEmpty();
    }

    public void setLoopAsleep(boolean asleep) {
        loopAsleep.set(asleep);
    }

    /** Null while the loop is to go on. */
    public Outcome.@Nullable Stopped stopped() {
        return stopped.get();
    }

    /** Returns false if it has stopped for another reason already. */
    public boolean markStopped(Outcome.Stopped reason) {
        return stopped.compareAndSet(null, reason);
    }

    public void abandonCommands() {
        for (Command command = commands.poll(); command != null; command = commands.poll()) {
            command.abandon(requireNonNull(stopped.get()));
        }
    }

    public void onLoopEnded() {
        loopEnded.complete(true);
    }
}
