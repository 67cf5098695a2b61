package dev.offload.internal.runtime.protocol;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.codec.Codec;
import java.util.List;
import java.util.stream.Stream;

/** What a running attempt asks of the host. It travels as one or more payloads. */
public sealed interface AttemptRequest {
    /**
     * The attempt calls a task. Its calls are numbered from 0.
     *
     * @param method the invoker's class, its index there, the name, the signature and the version
     * @param inputs the numbers of the calls that it depends on
     * @param payloads the shape; the plain arguments, their identity (empty if it is their bytes) and their bytes in format 1
     *     (empty if not needed); and any distributed arrays
     */
    record Call(List<String> method, CallOptions options, CallName name, List<Integer> inputs, List<Payload> payloads)
            implements AttemptRequest {
        private Call with(List<Payload> others) {
            return new Call(method, options, name, inputs, others);
        }
    }

    /** It tells of files that its arguments name: before its code runs, and afterwards of those that have changed. */
    record Files(List<NamedFile> files) implements AttemptRequest {}

    /** Whether the host has room for the arguments of more calls. It is answered at once, with a Boolean. */
    record Room() implements AttemptRequest {}

    record Cancel(int child, boolean interrupt) implements AttemptRequest {}

    /**
     * A member wants its part of an array. It is answered with the part, or with a text that says why there is none.
     *
     * @param name of an array in the gang's checkpoint; or empty
     * @param argument otherwise, which distributed argument
     */
    @SuppressWarnings("ArrayRecordComponent") // There may be as many runs as elements.
    record Part(String name, int argument, int length, int[] runs) implements AttemptRequest {}

    default List<Payload> pack(Codec codec) {
        if (this instanceof Files named) {
            return Stream.concat(
                            Stream.of(codec.encode(null)), named.files.stream().map(NamedFile::pack))
                    .toList();
        }
        if (this instanceof Part part) {
            // As plain values, so that a gang that is starting again need not wait for Kryo to load.
            return List.of(Codec.listOf(Stream.of(part.name, part.argument, part.length, part.runs)
                    .map(codec::encode)
                    .toList()));
        }
        return this instanceof Call call
                ? Stream.concat(Stream.of(codec.encode(call.with(List.of()))), call.payloads.stream())
                        .toList()
                : List.of(codec.encode(this));
    }

    static AttemptRequest unpack(List<Payload> payloads, Codec codec) {
        Object first = codec.decode(payloads.get(0));
        if (first == null) {
            return new Files(payloads.stream().skip(1).map(NamedFile::unpack).toList());
        }
        if (first instanceof List<?> part) {
            return new Part((String) part.get(0), (Integer) part.get(1), (Integer) part.get(2), (int[]) part.get(3));
        }
        return first instanceof Call call ? call.with(payloads.subList(1, payloads.size())) : (AttemptRequest) first;
    }
}
