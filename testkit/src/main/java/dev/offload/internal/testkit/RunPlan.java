package dev.offload.internal.testkit;

import dev.offload.internal.common.fault.FaultSpec;
import dev.offload.internal.common.settings.SettingNames;
import dev.offload.internal.settings.Durations;
import dev.offload.internal.settings.Setting;
import dev.offload.testkit.Program;
import dev.offload.testkit.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A run that a test has described. */
final class RunPlan implements Program {
    final Class<?> mainClass;
    /** The class whose statics a restart must renew. */
    final Class<?> userClass;

    final List<String> arguments;
    final Duration timeout;
    final List<FaultSpec> faults = new ArrayList<>();
    final Map<Setting, String> settings = new EnumMap<>(Setting.class);
    final List<String> jvmFlags = new ArrayList<>();
    final List<String> expectedNotices = new ArrayList<>();
    private final Function<RunPlan, Run> starter;

    RunPlan(
            Class<?> mainClass,
            Class<?> userClass,
            List<String> arguments,
            Duration timeout,
            Function<RunPlan, Run> starter) {
        this.mainClass = mainClass;
        this.userClass = userClass;
        this.arguments = arguments;
        this.timeout = timeout;
        this.starter = starter;
        settings.put(Setting.CHECK_READS, "true");
    }

    @Override
    public Program fault(String spec) {
        faults.add(FaultSpec.parse(spec));
        return this;
    }

    @Override
    public Program set(String name, Object value) {
        settings.put(
                SettingNames.named(name),
                value instanceof Duration duration ? Durations.format(duration) : value.toString());
        return this;
    }

    @Override
    public Program jvmFlag(String flag) {
        jvmFlags.add(flag);
        return this;
    }

    @Override
    public Program expectNotice(String text) {
        expectedNotices.add(text);
        return this;
    }

    @Override
    public Run start() {
        return starter.apply(this);
    }

    /** Whether a warning or an error was announced, or is what a planned fault is bound to cause. */
    boolean expects(String notice) {
        return expectedNotices.stream().anyMatch(notice::contains)
                || faults.stream().anyMatch(fault -> switch (fault.action()) {
                    case FILL_DISK -> notice.contains("the disk is full");
                    case LOSE_NODE, CUT_LINK -> notice.contains("warning: node ");
                    default -> false;
                });
    }

    @Override
    public String toString() {
        return faults.isEmpty()
                ? "no faults"
                : faults.stream()
                        .map(fault -> "'" + fault + "'" + (fault.isTimed() ? " (seed " + fault.seed() + ")" : ""))
                        .collect(Collectors.joining(", "));
    }
}
