package dev.offload.internal.runtime.simulation;

import dev.offload.OffloadException;
import dev.offload.Task;
import dev.offload.TaskFailedException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/** A call of {@code main}'s, with what a sequential run would give for it. */
final class Call {
    /**
     * A value of a resident. If its writer did not succeed, it is the one before.
     *
     * @param writer null for a first value
     */
    record Version(long first, Call writer, Version before) {
        Version(long first) {
            this(first, null, null);
        }

        /** For when all its writers have ended. */
        long value() {
            return writer == null ? first : writer.succeeds() ? writer.expected() : before.value();
        }
    }

    final Script script;
    final Task<?> task;

    /** Itself, and all the calls whose failure or cancellation it may share. */
    final Set<Call> ancestry = new LinkedHashSet<>(List.of(this));

    boolean cancelled;

    /** Whether it has no resident, so that its result is all that it makes. */
    final boolean plain;

    private final List<Call> inputs;
    private final List<Version> reads;
    private Long expected;

    /** {@code takes} are all the residents that it has, and {@code reads} those whose values it uses. */
    Call(Script script, Task<?> task, List<Call> inputs, List<Version> takes, List<Version> reads) {
        this.script = script;
        this.task = task;
        this.inputs = inputs;
        this.reads = reads;
        plain = takes.isEmpty();
        inputs.forEach(input -> ancestry.addAll(input.ancestry));
        takes.stream()
                .map(Version::writer)
                .filter(Objects::nonNull)
                .forEach(writer -> ancestry.addAll(writer.ancestry));
    }

    /** For when it has succeeded. */
    long expected() {
        if (expected == null) {
            expected = script.resultOf(Stream.concat(
                            inputs.stream().map(Call::expected), reads.stream().map(Version::value))
                    .toList());
        }
        return expected;
    }

    private boolean succeeds() {
        try {
            task.join();
            return true;
        } catch (TaskFailedException | CancellationException e) {
            return false;
        } catch (OffloadException e) {
            if (!Main.isLost(e)) {
                throw e;
            }
            return true;
        }
    }

    @Override
    public String toString() {
        return script.toString();
    }
}
