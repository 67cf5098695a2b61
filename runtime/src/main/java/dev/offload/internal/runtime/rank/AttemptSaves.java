package dev.offload.internal.runtime.rank;

import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.runtime.call.Types;
import dev.offload.internal.runtime.rank.residents.AttemptResources;
import dev.offload.internal.runtime.stored.InlineLimits;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.internal.runtime.stored.References;
import dev.offload.internal.runtime.stored.StoreCodec;
import dev.offload.internal.values.Sources;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The progress that one attempt saves, and the save that it starts from. For the task's thread. */
final class AttemptSaves {
    private final RankParts rank;
    private final long attempt;
    /** Null unless the attempt writes residents, which are then saved with its progress. */
    private final @Nullable AttemptResources written;

    private @Nullable LocatedValue last;

    AttemptSaves(RankParts rank, long attempt, @Nullable AttemptResources resources) {
        this.rank = rank;
        this.attempt = attempt;
        written = resources != null && resources.writes() ? resources : null;
    }

    /** Fills the gang's arrays, or the residents, from it. */
    void startFrom(LocatedValue save, @Nullable MemberContext member) {
        if (member != null) {
            Optional.ofNullable(member.startFrom(save)).ifPresent(this::keep);
        } else if (written != null) {
            keepEncoded(written.restoreSave(rank.storeCodec().decodeAll(save)));
        } else {
            last = save;
        }
    }

    <T> Optional<T> last(Class<T> type) {
        LocatedValue save = last;
        return save == null
                ? Optional.empty()
                : Optional.of(Types.cast(type, rank.storeCodec().decode(save)));
    }

    /** Returns once the host has it. */
    void send(Location encoded) {
        Payload inline = encoded.bytes().inline();
        Payload sent = inline != null ? inline : References.pack(encoded);
        rank.control().awaitSave(attempt, () -> rank.reporter().saved(attempt, sent));
    }

    /** Keeps it on this rank alone. */
    Payload keepEncoded(@Nullable Object progress) {
        return keep(rank.codec().encode(progress));
    }

    private Payload keep(Payload progress) {
        last = LocatedValue.of(ValueBytes.inline(progress, 0));
        return progress;
    }

    Location encode(Object progress) {
        StoreCodec codec = rank.storeCodec();
        if (written != null) {
            keepEncoded(progress);
            return codec.encodeAll(written.valuesToSave(progress), InlineLimits.RESULT_BYTES);
        }
        Location encoded = codec.encode(progress, InlineLimits.RESULT_BYTES, () -> {});
        last = new LocatedValue(
                encoded.bytes(), encoded.stores().isEmpty() ? Sources.NONE : Sources.of(codec.lastStore()));
        return encoded;
    }
}
