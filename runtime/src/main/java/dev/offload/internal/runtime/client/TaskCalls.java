package dev.offload.internal.runtime.client;

import dev.offload.OffloadException;
import dev.offload.Task;
import dev.offload.TaskOptions;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import dev.offload.internal.runtime.multihost.Hosts;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Backpressure;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.CalledMethod;
import dev.offload.internal.runtime.submission.CalledMethods;
import dev.offload.internal.runtime.submission.Command;
import dev.offload.internal.runtime.submission.CommandQueue;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.Submission;
import dev.offload.internal.runtime.submission.UnseenFailures;
import dev.offload.spi.TaskMethod;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Tasks as the program's threads use them: calls them, cancels them, and runs the callbacks that wait for them. */
final class TaskCalls {
    private static final int CALLBACK_THREADS = 16;

    private final ForkJoinPool callbacks =
            new ForkJoinPool(CALLBACK_THREADS, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);

    @SuppressWarnings("ThreadLocalUsage") // Each runtime may have a class loader of its own.
    private final ThreadLocal<Codec> codecs;

    private final Hosts hosts;
    private final Resumer resumer;
    private final CalledMethods methods;
    private final CommandQueue loop;
    private final Backpressure backpressure;
    private final UnseenFailures unseenFailures;
    private final ResidentCalls residents;

    TaskCalls(
            HostParts parts,
            Resumer resumer,
            CalledMethods methods,
            CommandQueue loop,
            Backpressure backpressure,
            UnseenFailures unseenFailures) {
        this.resumer = resumer;
        this.methods = methods;
        this.loop = loop;
        this.backpressure = backpressure;
        this.unseenFailures = unseenFailures;
        hosts = parts.hosts();
        ClassLoader loader = parts.loader();
        codecs = ThreadLocal.withInitial(() -> new Codec(loader));
        residents = new ResidentCalls(this, resumer, loop, backpressure);
    }

    <T extends @Nullable Object> Task<T> submit(TaskMethod declared, TaskOptions overrides, @Nullable Object[] values) {
        loop.requireRunning();
        hosts.refuseInsideMpi("a task");
        if (!ArgumentCapture.hasResidents(values)) {
            return call(declared, overrides, values);
        }
        if (declared.options().gang().isPresent()) {
            return call(declared, overrides, ResidentsAsResults.replaceIn(values, this));
        }
        residents.awaitDiskIfFull();
        synchronized (residents) {
            return call(declared, overrides, values);
        }
    }

    /** The calling thread's. */
    Codec codec() {
        return codecs.get();
    }

    ResidentCalls residents() {
        return residents;
    }

    /** Has the call run if it is dormant. */
    void demand(Call call) {
        hosts.refuseInsideMpi("a task");
        if (call.completion.isDormant()) {
            loop.post(new Command.Demand(call));
        }
    }

    void cancel(Call call, boolean interrupt) {
        loop.post(new Command.Cancel(call, interrupt));
        residents.onFailureNoticed();
    }

    void onSeen(Outcome.Failed failure) {
        unseenFailures.onSeen(failure);
        residents.onFailureNoticed();
    }

    /** Runs a program's callback once the call has ended, on a thread that the runtime does not need. */
    void whenDone(Call call, Runnable callback) {
        if (call.completion.isDone()) {
            callback.run();
            return;
        }
        demand(call);
        backpressure.onCallbackDue();
        call.completion.whenDone(outcome -> runCallback(() -> {
            try {
                callback.run();
            } finally {
                backpressure.onCallbackDone();
            }
        }));
    }

    boolean isInCallback() {
        return callbacks.equals(ForkJoinTask.getPool());
    }

    void close() {
        callbacks.shutdown();
        codecs.remove();
    }

    private <T extends @Nullable Object> Task<T> call(
            TaskMethod declared, TaskOptions overrides, @Nullable Object[] values) {
        CalledMethod method = methods.of(declared);
        CallOptions options = method.optionsWith(overrides);
        CallName name = CallName.of(declared.name(), values, options.label());
        method.code.checkCall(name, values);
        ArgumentCapture capture = ArgumentCapture.arePlain(values) ? null : new ArgumentCapture(this);
        Arguments arguments;
        try {
            arguments = capture == null
                    ? ArgumentCapture.capturePlain(values, codec(), resumer.hasFormatOneKeys())
                    : capture.capture(values, resumer.hasFormatOneKeys());
        } catch (CodecException e) {
            throw new IllegalArgumentException("task " + name + " cannot take its arguments: " + e.getMessage(), e);
        }
        options.check(name, arguments.hasDeviceArray(), !arguments.distributed().isEmpty());
        Submission submission =
                resumer.identify(method, name, arguments.writes() ? options.keepingResult() : options, arguments);
        resumer.assumeWhatCodeNames(method);
        Call call = submission.call();
        boolean runs = !call.earlierResult.answersCall();
        if (runs) {
            admit(call, arguments.bytes());
        } else if (call.completion.outcome() instanceof Outcome.Failed failed) {
            unseenFailures.add(failed);
        }
        if (capture != null && !capture.handles().isEmpty()) {
            residents.post(submission, capture.handles());
        } else if (runs) {
            loop.post(submission);
        }
        return new TaskHandle<>(call, this);
    }

    private void admit(Call call, long argumentBytes) {
        try {
            backpressure.admit(argumentBytes);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OffloadException("interrupted while waiting for room to call task " + call.name, e);
        }
    }

    private void runCallback(Runnable callback) {
        try {
            callbacks.execute(callback);
        } catch (RejectedExecutionException closed) {
            // The loop has ended, so this is one of the program's threads.
            callback.run();
        }
    }
}
