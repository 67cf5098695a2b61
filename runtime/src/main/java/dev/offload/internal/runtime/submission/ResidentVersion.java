package dev.offload.internal.runtime.submission;

import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** One value of a resident, as the host names it. */
public final class ResidentVersion {
    /** A method has at most 255 parameters. */
    private static final int OUTPUTS_A_TASK = 256;

    /** Made from its writer's id. Negative if it has no writer. */
    public final long id;
    /** The same in every start of the host. */
    final Key key;

    /** The key that journal format 1 gave it. That differs only for a first value. */
    final Key formatOneKey;

    public final @Nullable ArrayType array;
    public final @Nullable Call writer;
    /** What the resident goes back to if the writer fails. Dropped once it has not, or all versions would be kept. */
    public volatile @Nullable ResidentVersion previous;

    public ResidentVersion(long id, Key key, @Nullable ArrayType array, @Nullable Call writer) {
        this(id, key, key, array, writer);
    }

    public ResidentVersion(long id, Key key, Key formatOneKey, @Nullable ArrayType array, @Nullable Call writer) {
        this.id = id;
        this.formatOneKey = formatOneKey;
        this.key = key;
        this.array = array;
        this.writer = writer;
    }

    public ResidentVersion next(Call writer, int index) {
        ResidentVersion next =
                new ResidentVersion(writer.id * OUTPUTS_A_TASK + index, Keys.ofOutput(writer, index), array, writer);
        next.previous = this;
        return next;
    }

    /** Names its checkpoint. */
    public String fileName() {
        return HexFormat.of().toHexDigits(key.high()) + HexFormat.of().toHexDigits(key.low());
    }

    /** Whether its writer failed, and the program knows. */
    public boolean isGivenUp() {
        Outcome outcome = writer == null ? null : writer.published.getNow(null);
        return outcome instanceof Outcome.Cancelled || (outcome instanceof Outcome.Failed failed && failed.seen);
    }
}
