package dev.offload;

import java.io.IOException;

/**
 * Says how a type travels between hosts and ranks, by turning it into a value that travels by itself. It is for types
 * that Offload refuses, such as one that holds native memory, and for those that have a much smaller form.
 *
 * <pre>{@code
 * public final class PatternCodec implements ValueCodec<Pattern, String> {
 *     public Class<Pattern> type() { return Pattern.class; }
 *     public String encode(Pattern pattern) { return pattern.pattern(); }
 *     public Pattern decode(String text) { return Pattern.compile(text); }
 * }
 * }</pre>
 *
 * <p>Hosts and ranks find codecs with {@link java.util.ServiceLoader}: the class is public, has a public constructor
 * without arguments, and is named on a line of {@code META-INF/services/dev.offload.ValueCodec} on the class path.
 * Journals store the codec's class name, so keep that name for as long as they are to be resumed.
 *
 * @param <T> the type that is to travel
 * @param <S> what travels in its place
 */
public interface ValueCodec<T, S> {
    /**
     * The class or interface that this codec serves, with its subtypes. Of several codecs that fit a value, that of the
     * most specific type is used. Strings, boxed primitives and arrays of primitives cannot have a codec.
     */
    Class<T> type();

    /**
     * Returns what travels in place of the value, which must not be a {@code T} itself. This may be called more than
     * once for a value, and must not change it. Equal values should give equal results, because a resumed run matches
     * calls by them.
     */
    S encode(T value) throws IOException;

    /** Makes the receiver's value from a copy of what {@link #encode} returned. */
    T decode(S encoded) throws IOException;
}
