package dev.offload.internal.runtime.host;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.protocol.StagedFile;
import java.util.List;

/**
 * What an attempt returned.
 *
 * @param digest that of a value that is not to be kept; or 0
 */
public record Result(Payload value, List<StagedFile> files, long digest) {

    /** Takes one result, or those of a gang's members, which become a list. */
    public static Result of(Object returned) {
        if (returned instanceof Result result) {
            return result;
        }
        List<Result> members =
                ((List<?>) returned).stream().map(Result.class::cast).toList();
        return new Result(
                Codec.listOf(members.stream().map(Result::value).toList()),
                members.stream().flatMap(member -> member.files.stream()).toList(),
                members.stream().mapToLong(Result::digest).reduce(0, (sum, digest) -> 31 * sum + digest));
    }
}
