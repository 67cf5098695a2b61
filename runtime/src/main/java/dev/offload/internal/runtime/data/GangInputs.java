package dev.offload.internal.runtime.data;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.call.IndexRanges;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.protocol.AttemptRequest;
import dev.offload.internal.runtime.protocol.RankRequest;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the members of a gang start from: its distributed arguments, and its last gang checkpoint, put together as whole
 * arrays. The loop makes one, and from then on only the data thread looks into it.
 */
public final class GangInputs {
    private static final class Whole {
        final Object values;
        final BitSet filled = new BitSet();

        Whole(Object part, int length) {
            values = Array.newInstance(part.getClass().getComponentType(), length);
        }
    }

    private final Map<String, Whole> arrays = new HashMap<>();
    private final Map<Integer, Object> arguments = new HashMap<>();
    private final List<Payload> ownSaves = new ArrayList<>();
    private final List<Payload> distributed;
    private @Nullable Payload undecoded;
    private int iteration = MemberStart.NO_ITERATION;
    private @Nullable String disagreement;

    public GangInputs(@Nullable Payload save, List<Payload> distributed) {
        this.distributed = distributed;
        undecoded = save;
    }

    /** Does nothing the second time. */
    void decodeCheckpoint(Codec codec) {
        Payload save = undecoded;
        undecoded = null;
        for (Object ofMember : save == null ? List.of() : (List<?>) requireNonNull(codec.decode(save))) {
            if (ofMember instanceof byte[] own) {
                ownSaves.add(Payload.of(own));
            } else {
                add(((List<?>) ofMember).iterator());
            }
        }
    }

    /** Negative if there is no gang checkpoint of arrays. */
    int iteration() {
        return iteration;
    }

    /** What a member of a rigid gang saved by itself. */
    @Nullable
    Payload saveOf(int member) {
        return member < ownSaves.size() ? ownSaves.get(member) : null;
    }

    RankRequest answer(long attempt, AttemptRequest.ArgumentPart request, Codec codec) {
        Object whole = arguments.computeIfAbsent(
                request.argument(), index -> requireNonNull(codec.decode(distributed.get(index))));
        return new RankRequest.ArrayPart(attempt, codec.encode(IndexRanges.gather(whole, request.ranges())));
    }

    RankRequest answer(long attempt, AttemptRequest.SavedPart request, Codec codec) {
        decodeCheckpoint(codec);
        Whole whole = arrays.get(request.name());
        String array = "the array '" + request.name() + "'";
        if (disagreement != null) {
            return new RankRequest.NoArrayPart(
                    attempt, "the gang's checkpoint is of no use: its members disagreed on " + disagreement);
        }
        if (whole == null || Array.getLength(whole.values) != request.length()) {
            return new RankRequest.NoArrayPart(
                    attempt,
                    array + " of " + request.length()
                            + " elements is not in the gang's checkpoint. Register all arrays before the first"
                            + " iteration.");
        }
        int gap = whole.filled.nextClearBit(0);
        if (gap < request.length()) {
            return new RankRequest.NoArrayPart(
                    attempt,
                    "no member held element " + gap + " of " + array + ". A distribution must cover all elements.");
        }
        return new RankRequest.ArrayPart(attempt, codec.encode(IndexRanges.gather(whole.values, request.ranges())));
    }

    private void add(Iterator<?> values) {
        int saved = (Integer) values.next();
        disagreement = iteration >= 0 && saved != iteration ? "the iteration" : disagreement;
        iteration = saved;
        while (values.hasNext()) {
            String name = (String) values.next();
            int length = (Integer) values.next();
            int[] ranges = (int[]) values.next();
            Object part = values.next();
            Whole whole = arrays.computeIfAbsent(name, first -> new Whole(part, length));
            if (whole.values.getClass() != part.getClass() || Array.getLength(whole.values) != length) {
                disagreement = "the type or length of '" + name + "'";
                continue;
            }
            IndexRanges.scatter(part, ranges, whole.values);
            for (int i = 0; i < ranges.length; i += 2) {
                whole.filled.set(ranges[i], ranges[i] + ranges[i + 1]);
            }
        }
    }
}
