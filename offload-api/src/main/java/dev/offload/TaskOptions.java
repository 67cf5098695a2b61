package dev.offload;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.settings.Inhibitor;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/**
 * Overrides a task's annotation for some calls. Immutable.
 *
 * <pre>{@code
 * tasks.with(TaskOptions.none().withRetries(2).withLabel("line 12")).image(7, model);
 * }</pre>
 */
public final class TaskOptions {
    private enum Option {
        RETRIES,
        MAX_RANK_DEATHS,
        TIMEOUT,
        KEEP_RESULT,
        REPEATABLE,
        LABEL,
        DEVICE,
        GANG,
        INHIBITOR
    }

    private static final TaskOptions NONE = new TaskOptions(Map.of());

    private final Map<Option, Object> values;

    private TaskOptions(Map<Option, Object> values) {
        this.values = values;
    }

    /** Options that override nothing. */
    public static TaskOptions none() {
        return NONE;
    }

    /** Overrides {@link Offload#retries}. */
    public TaskOptions withRetries(int retries) {
        check(retries >= 0, "retries must be 0 or more", retries);
        return set(Option.RETRIES, retries);
    }

    /** Overrides {@link Offload#maxRankDeaths}. */
    public TaskOptions withMaxRankDeaths(int maxRankDeaths) {
        check(maxRankDeaths >= 1, "maxRankDeaths must be 1 or more", maxRankDeaths);
        return set(Option.MAX_RANK_DEATHS, maxRankDeaths);
    }

    /** Overrides {@link Offload#timeout}. */
    public TaskOptions withTimeout(Duration timeout) {
        check(timeout.compareTo(Duration.ZERO) > 0, "timeout must be more than 0", timeout);
        return set(Option.TIMEOUT, timeout);
    }

    /** Overrides {@link Offload#keepResult}. */
    public TaskOptions withKeepResult(boolean keepResult) {
        return set(Option.KEEP_RESULT, keepResult);
    }

    /** Overrides {@link Offload#repeatable}. */
    public TaskOptions withRepeatable(boolean repeatable) {
        return set(Option.REPEATABLE, repeatable);
    }

    /** Overrides {@link Offload#device}. */
    public TaskOptions withDevice(DeviceKind device) {
        return set(Option.DEVICE, requireNonNull(device, "device"));
    }

    /** Overrides the sizes in {@link Gang}. It has no effect on a task that is no gang. */
    public TaskOptions withGang(GangSize size) {
        return set(Option.GANG, requireNonNull(size, "size"));
    }

    /** Overrides {@link Gang#inhibitor}. */
    public TaskOptions withInhibitor(String inhibitor) {
        var unused = Inhibitor.parse(inhibitor);
        return set(Option.INHIBITOR, inhibitor);
    }

    /** Adds a text that names the call in messages and in the journal. It plays no part in matching calls on resume. */
    public TaskOptions withLabel(String label) {
        return set(Option.LABEL, requireNonNull(label, "label"));
    }

    /** These options, with those that {@code overrides} sets replaced. */
    public TaskOptions with(TaskOptions overrides) {
        Map<Option, Object> merged = new EnumMap<>(Option.class);
        merged.putAll(values);
        merged.putAll(overrides.values);
        return new TaskOptions(merged);
    }

    /** The retries, if set. */
    public Optional<Integer> retries() {
        return get(Option.RETRIES, Integer.class);
    }

    /** The limit on rank deaths, if set. */
    public Optional<Integer> maxRankDeaths() {
        return get(Option.MAX_RANK_DEATHS, Integer.class);
    }

    /** The timeout, if set. */
    public Optional<Duration> timeout() {
        return get(Option.TIMEOUT, Duration.class);
    }

    /** Whether the result is journalled, if set. */
    public Optional<Boolean> keepResult() {
        return get(Option.KEEP_RESULT, Boolean.class);
    }

    /** Whether the task gives the same result each time, if set. */
    public Optional<Boolean> repeatable() {
        return get(Option.REPEATABLE, Boolean.class);
    }

    /** The label, if set. */
    public Optional<String> label() {
        return get(Option.LABEL, String.class);
    }

    /** The kind of device, if set. */
    public Optional<DeviceKind> device() {
        return get(Option.DEVICE, DeviceKind.class);
    }

    /** The sizes of a gang, if set. */
    public Optional<GangSize> gang() {
        return get(Option.GANG, GangSize.class);
    }

    /** The inhibitor, if set. */
    public Optional<String> inhibitor() {
        return get(Option.INHIBITOR, String.class);
    }

    private TaskOptions set(Option option, Object value) {
        return with(new TaskOptions(Map.of(option, value)));
    }

    private <T> Optional<T> get(Option option, Class<T> type) {
        return Optional.ofNullable(type.cast(values.get(option)));
    }

    private static void check(boolean holds, String rule, Object given) {
        if (!holds) {
            throw new IllegalArgumentException(rule + ", not " + given);
        }
    }
}
