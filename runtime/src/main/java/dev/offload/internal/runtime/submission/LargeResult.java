package dev.offload.internal.runtime.submission;

import dev.offload.internal.recovery.data.ValueIds;
import dev.offload.internal.runtime.protocol.TaskPlan;
import dev.offload.internal.runtime.stored.LocatedValue;
import java.io.InputStream;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The part of a result that is in the stores: all of it, or what some members of a gang returned. Safe for many threads. */
public record LargeResult(List<Part> parts) {
    /** One value of the coordinator's table. */
    public static final class Part {
        public final long value;
        /** Or {@link TaskPlan.Large#WHOLE}. */
        public final int member;

        /** Set once the journal keeps its file, which can then be read without the loop. */
        public volatile @Nullable LocatedValue saved;

        /** For one that has no such file: set at the runtime's close, or if it has come out small when it was made again. */
        public volatile @Nullable Supplier<InputStream> copy;

        public Part(long task, int member) {
            this.member = member;
            value = ValueIds.ofResult(task, Math.max(0, member));
        }
    }

    public boolean isWhole() {
        return parts.get(0).member == TaskPlan.Large.WHOLE;
    }

    public boolean isSaved() {
        return parts.stream().allMatch(part -> part.saved != null || part.copy != null);
    }
}
