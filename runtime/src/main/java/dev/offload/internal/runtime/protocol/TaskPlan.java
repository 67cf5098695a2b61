package dev.offload.internal.runtime.protocol;

import dev.offload.internal.recovery.Grant.Source;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.run.journal.Texts;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.spi.ResidentArgument.View;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a rank must set up for a task with a device, residents, a gang or a parent. The versions that come from the host follow it.
 *
 * @param devices see {@code DeviceBits}
 * @param budgetBytes how much resident data the rank may keep on its heap; negative for the default
 */
@SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
public record TaskPlan(
        int devices,
        int slot,
        long budgetBytes,
        int depth,
        @Nullable Place place,
        List<Item> items) {
    private static final int FIXED_BYTES = 64;

    /**
     * A member's place in its gang.
     *
     * @param askedSize the size that the task has last asked for, or 0
     * @param savedIteration negative if the gang has no checkpoint of arrays
     */
    public record Place(int member, int size, int min, int max, int askedSize, int savedIteration) {}

    /**
     * One resident.
     *
     * @param to the version that the task makes, or 0
     * @param bytes the size of what comes from the host
     * @param array null if the value is not a primitive array
     * @param file where a mapped one is; else empty
     */
    public record Item(
            long from,
            long to,
            Source source,
            View view,
            long bytes,
            @Nullable ArrayType array,
            String file) {
        public boolean writes() {
            return to != Use.NOTHING;
        }
    }

    public Payload pack() {
        int textBytes =
                items.stream().mapToInt(item -> 3 * item.file().length()).sum();
        ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES * (1 + items.size()) + textBytes);
        out.putInt(devices).putInt(slot).putLong(budgetBytes).putInt(depth).put((byte) (place == null ? 0 : 1));
        if (place != null) {
            out.putInt(place.member)
                    .putInt(place.size)
                    .putInt(place.min)
                    .putInt(place.max)
                    .putInt(place.askedSize)
                    .putInt(place.savedIteration);
        }
        out.putInt(items.size());
        for (Item item : items) {
            ArrayType array = Objects.requireNonNullElse(item.array(), new ArrayType(0, 0));
            out.putLong(item.from()).putLong(item.to());
            out.put((byte) item.source().ordinal()).put((byte) item.view().ordinal());
            out.putLong(item.bytes()).putInt(array.tag()).putInt(array.length());
            Texts.put(out, item.file());
        }
        return Payload.of(Arrays.copyOf(out.array(), out.position()));
    }

    public static TaskPlan unpack(Payload packed) {
        ByteBuffer in = Texts.unpack(packed);
        TaskPlan plan = new TaskPlan(
                in.getInt(),
                in.getInt(),
                in.getLong(),
                in.getInt(),
                in.get() == 0
                        ? null
                        : new Place(in.getInt(), in.getInt(), in.getInt(), in.getInt(), in.getInt(), in.getInt()),
                new ArrayList<>());
        for (int left = in.getInt(); left > 0; left--) {
            plan.items.add(new Item(
                    in.getLong(),
                    in.getLong(),
                    Source.values()[in.get()],
                    View.values()[in.get()],
                    in.getLong(),
                    arrayOrNull(in.getInt(), in.getInt()),
                    Texts.get(in)));
        }
        return plan;
    }

    private static @Nullable ArrayType arrayOrNull(int tag, int length) {
        return tag == 0 ? null : new ArrayType(tag, length);
    }
}
