package dev.offload;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Overrides a task's annotation for some calls. Immutable.
 *
 * <pre>{@code
 * tasks.with(TaskOptions.none().withRetries(2).withLabel("line 12")).image(7, model);
 * }</pre>
 */
public final class TaskOptions {
    private static final TaskOptions NONE = new TaskOptions(null, null, null, null, null);

    private final @Nullable Integer retries;
    private final @Nullable Integer maxRankDeaths;
    private final @Nullable Duration timeout;
    private final @Nullable Boolean keepResult;
    private final @Nullable String label;

    private TaskOptions(
            @Nullable Integer retries,
            @Nullable Integer maxRankDeaths,
            @Nullable Duration timeout,
            @Nullable Boolean keepResult,
            @Nullable String label) {
        this.retries = retries;
        this.maxRankDeaths = maxRankDeaths;
        this.timeout = timeout;
        this.keepResult = keepResult;
        this.label = label;
    }

    /** Options that override nothing. */
    public static TaskOptions none() {
        return NONE;
    }

    /** Overrides {@link Offload#retries}. */
    public TaskOptions withRetries(int retries) {
        check(retries >= 0, "retries must be 0 or more", retries);
        return new TaskOptions(retries, maxRankDeaths, timeout, keepResult, label);
    }

    /** Overrides {@link Offload#maxRankDeaths}. */
    public TaskOptions withMaxRankDeaths(int maxRankDeaths) {
        check(maxRankDeaths >= 1, "maxRankDeaths must be 1 or more", maxRankDeaths);
        return new TaskOptions(retries, maxRankDeaths, timeout, keepResult, label);
    }

    /** Overrides {@link Offload#timeout}. */
    public TaskOptions withTimeout(Duration timeout) {
        check(timeout.compareTo(Duration.ZERO) > 0, "timeout must be more than 0", timeout);
        return new TaskOptions(retries, maxRankDeaths, timeout, keepResult, label);
    }

    /** Overrides {@link Offload#keepResult}. */
    public TaskOptions withKeepResult(boolean keepResult) {
        return new TaskOptions(retries, maxRankDeaths, timeout, keepResult, label);
    }

    /** Adds a text that names the call in messages and in the journal. It plays no part in matching calls on resume. */
    public TaskOptions withLabel(String label) {
        return new TaskOptions(retries, maxRankDeaths, timeout, keepResult, requireNonNull(label, "label"));
    }

    /** These options, with those that {@code overrides} sets replaced. */
    public TaskOptions with(TaskOptions overrides) {
        return new TaskOptions(
                overrides.retries != null ? overrides.retries : retries,
                overrides.maxRankDeaths != null ? overrides.maxRankDeaths : maxRankDeaths,
                overrides.timeout != null ? overrides.timeout : timeout,
                overrides.keepResult != null ? overrides.keepResult : keepResult,
                overrides.label != null ? overrides.label : label);
    }

    /** The retries, if set. */
    public Optional<Integer> retries() {
        return Optional.ofNullable(retries);
    }

    /** The limit on rank deaths, if set. */
    public Optional<Integer> maxRankDeaths() {
        return Optional.ofNullable(maxRankDeaths);
    }

    /** The timeout, if set. */
    public Optional<Duration> timeout() {
        return Optional.ofNullable(timeout);
    }

    /** Whether the result is journalled, if set. */
    public Optional<Boolean> keepResult() {
        return Optional.ofNullable(keepResult);
    }

    /** The label, if set. */
    public Optional<String> label() {
        return Optional.ofNullable(label);
    }

    private static void check(boolean holds, String rule, Object given) {
        if (!holds) {
            throw new IllegalArgumentException(rule + ", not " + given);
        }
    }
}
