package dev.offload.internal.runtime.rank.gang;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.call.IndexRanges;
import dev.offload.internal.runtime.codec.ValueScanner;
import dev.offload.internal.runtime.codec.ValueScanner.Elements;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.internal.runtime.stored.StoreCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The gang checkpoint that a member starts from. It finds where the arrays lie, and reads only what it is asked for. */
public final class CheckpointReader {
    /** What one member of the earlier gang had of an array. */
    private record Part(LocatedValue value, int length, Elements ranges, Elements elements) {}

    /** One member's item: its parts by name at an iteration, or else what it passed to {@code save}. */
    private record Item(
            LocatedValue value,
            int iteration,
            Map<String, Part> parts,
            @Nullable Elements progress) {}

    private static final int VALUES_OF_PART = 4;

    private final StoreCodec store;
    private final List<Item> items = new ArrayList<>();
    private @Nullable Payload ownSave;

    /**
     * @param list the members' items, with null in place of those that are in the stores
     * @param stored those, by member
     */
    public CheckpointReader(StoreCodec store, LocatedValue list, Map<Integer, LocatedValue> stored, int member) {
        this.store = store;
        List<@Nullable Item> listed = store.read(list, source -> scanList(list, new ValueScanner(source)));
        // Of a gang's saves, a member needs its own alone.
        Item own = member < listed.size() ? itemOf(member, listed, stored) : null;
        Elements progress = own == null ? null : own.progress;
        if (own != null && progress != null) {
            ownSave = Payload.of((byte[]) store.read(own.value, progress::readFrom));
            return;
        }
        for (int i = 0; i < listed.size(); i++) {
            items.add(own != null && i == member ? own : itemOf(i, listed, stored));
        }
    }

    /** Negative unless it is a checkpoint of registered arrays. */
    public int iteration() {
        return items.isEmpty() ? -1 : items.get(0).iteration;
    }

    /** What this member passed to {@code save}. */
    public @Nullable Payload ownSave() {
        return ownSave;
    }

    /** Fills the part with those elements of the named array. {@code length} is that of the whole array. */
    public void restore(String name, int length, IndexRanges ranges, Object part) {
        PartAssembler assembler = new PartAssembler(ranges, part);
        for (Part saved : partsOf(name, length, part.getClass())) {
            var unused = store.read(saved.value, source -> {
                assembler.addFrom(source, saved.elements, new IndexRanges((int[]) saved.ranges.readFrom(source)));
                return assembler;
            });
        }
        int gap = assembler.finish();
        if (gap >= 0) {
            throw new IllegalArgumentException("no member held element " + gap + " of the array '" + name
                    + "'. A distribution must cover all elements.");
        }
    }

    private List<Part> partsOf(String name, int length, Class<?> type) {
        List<Part> parts = new ArrayList<>();
        for (Item item : items) {
            if (item.iteration != iteration()) {
                throw disagreement("the iteration");
            }
            Part part = item.parts.get(name);
            if (part != null) {
                parts.add(part);
            }
        }
        if (parts.stream()
                        .map(part -> List.of(part.length, part.elements.type().tag()))
                        .distinct()
                        .count()
                > 1) {
            throw disagreement("the type or length of '" + name + "'");
        }
        if (parts.isEmpty() || parts.get(0).length != length) {
            throw new IllegalArgumentException("the array '" + name + "' of " + length
                    + " elements is not in the gang's checkpoint. Register all arrays before the first iteration.");
        }
        Class<?> saved = parts.get(0).elements.type().type();
        if (saved != type) {
            throw new IllegalArgumentException("the checkpoint has '" + name + "' as a " + saved.getSimpleName());
        }
        return parts;
    }

    private Item itemOf(int member, List<@Nullable Item> listed, Map<Integer, LocatedValue> stored) {
        Item item = listed.get(member);
        if (item != null) {
            return item;
        }
        LocatedValue value = requireNonNull(stored.get(member));
        return store.read(value, source -> scanItem(value, new ValueScanner(source)));
    }

    private static List<@Nullable Item> scanList(LocatedValue list, ValueScanner scanner) {
        List<@Nullable Item> listed = new ArrayList<>();
        for (int left = scanner.enterList(); left > 0; left--) {
            listed.add(scanner.skipNull() ? null : scanItem(list, scanner));
        }
        return listed;
    }

    private static Item scanItem(LocatedValue value, ValueScanner scanner) {
        if (!scanner.atList()) {
            return new Item(value, -1, Map.of(), scanner.nextArray());
        }
        int count = (scanner.enterList() - 1) / VALUES_OF_PART;
        Item item = new Item(value, scanner.nextInt(), new HashMap<>(), null);
        for (int i = 0; i < count; i++) {
            item.parts.put(
                    scanner.nextString(), new Part(value, scanner.nextInt(), scanner.nextArray(), scanner.nextArray()));
        }
        return item;
    }

    private static IllegalArgumentException disagreement(String subject) {
        return new IllegalArgumentException("the gang's checkpoint is of no use: its members disagreed on " + subject);
    }
}
