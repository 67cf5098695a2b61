package dev.offload.internal.runtime.submission;

import dev.offload.internal.recovery.data.ValueIds;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * One value of a resident, as the host names it.
 *
 * @param id made from its writer's id; negative if it has no writer
 * @param key the same in every start of the host
 * @param formatOneKey the key that journal format 1 gave it, which differs only for a first value
 */
public record ResidentVersion(
        long id,
        Key key,
        Key formatOneKey,
        @Nullable ArrayType array,
        @Nullable Call writer) {
    ResidentVersion next(Call writer, int index) {
        Key ofOutput = Keys.ofOutput(writer, index);
        return new ResidentVersion(ValueIds.ofVersion(writer.id, index), ofOutput, ofOutput, array, writer);
    }

    /** What a checkpoint calls it. */
    public String name() {
        return HexFormat.of().toHexDigits(key.high()) + HexFormat.of().toHexDigits(key.low());
    }
}
