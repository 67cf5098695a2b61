package dev.offload.internal.recovery.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.offload.internal.recovery.Story;
import dev.offload.internal.recovery.state.RunClock;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class YoungDalyIntervalTest {

    private static final long MIB = 1 << 20;

    private final YoungDalyInterval interval = new YoungDalyInterval(0, new RunClock(Story.SECOND));

    @Test
    void theIntervalIsYoungsAndDalys() {
        // A write of 2 s, and an hour between losses: sqrt(2 * 2 * 3600) - 2.
        assertThat(interval.nanosFor(1_000_000_000 - MIB)).isCloseTo(118 * Story.SECOND, within(1_000L));
    }

    @Test
    void fourTimesTheLossesHalveTheInterval() {
        long calm = interval.nanosFor(MIB);
        IntStream.range(0, 3).forEach(loss -> interval.onLoss());
        assertThat(interval.nanosFor(MIB)).isCloseTo(calm / 2, withinPercentage(1));
    }

    @Test
    void fourTimesTheCostDoublesTheInterval() {
        long cheap = interval.nanosFor(MIB);
        IntStream.range(0, 20).forEach(write -> interval.onWritten(MIB, 8 * 2 * MIB));
        assertThat(interval.nanosFor(MIB)).isCloseTo(cheap * 2, withinPercentage(1));
    }

    @Test
    void theUsersIntervalHoldsWhateverHappens() {
        YoungDalyInterval fixed = new YoungDalyInterval(Story.SECOND, new RunClock(Story.SECOND));
        fixed.onLoss();
        fixed.onWritten(MIB, 60 * Story.SECOND);
        assertThat(fixed.nanosFor(MIB)).isEqualTo(Story.SECOND);
    }
}
