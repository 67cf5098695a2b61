package dev.offload.internal.runtime.rank;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import dev.offload.internal.runtime.codec.bytes.SpareChunks;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Fails an attempt that has done nothing but change its copy of the arguments. It is made only for a method whose code
 * has no other effect that the host could find, so a task that is of any use does not pay for it.
 */
final class LostChangeCheck {
    private final @Nullable Object[] arguments;
    private final Codec codec;
    private final OptionalLong before;

    LostChangeCheck(@Nullable Object[] arguments, Codec codec) {
        this.arguments = arguments;
        this.codec = codec;
        before = fingerprint();
    }

    /** @param result null, a literal, or what a runnable was submitted with, which may carry its changes back */
    void check(RankMethods.Method method, @Nullable Object result) {
        boolean carriesNothing = result == null
                || result instanceof String
                || result instanceof Boolean
                || result instanceof Integer
                || result instanceof Enum;
        if (carriesNothing
                && before.isPresent()
                && !before.equals(fingerprint())
                && !method.hasOtherEffect(arguments)) {
            throw new IllegalStateException("it changed only its own copy of what it was given, so its work is lost."
                    + " Return the result, or keep the value in a resident"
                    + " that the task takes as @InOut.");
        }
    }

    /** Empty for what cannot travel, such as a view of a resident. */
    private OptionalLong fingerprint() {
        try {
            Payload encoded = codec.encodeAll(arguments);
            HashStream64 hash = Hashing.xxh3_64().hashStream();
            encoded.chunks().forEach(hash::putBytes);
            SpareChunks.recycle(encoded);
            return OptionalLong.of(hash.getAsLong());
        } catch (CodecException e) {
            return OptionalLong.empty();
        }
    }
}
