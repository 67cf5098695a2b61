package dev.offload.internal.runtime.submission;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.offload.internal.recovery.GangSpec;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.call.DistributedArray;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the keys by which a resumed run is matched with its journal. What goes into them is a stored format. */
public final class Keys {
    /** The parent of a call that {@code main} makes. */
    private static final long NO_PARENT = 0;

    private static final long LARGE_BYTES = 1 << 20;

    private static final ThreadLocal<HashStream128> STREAM = ThreadLocal.withInitial(Hashing.xxh3_128()::hashStream);

    private Keys() {}

    public static Key ofName(String kind, String name) {
        return finish(STREAM.get().reset().putString(kind).putString(name));
    }

    public static Key ofCall(@Nullable Call parent, CalledMethod method, CallOptions options, Arguments arguments) {
        return ofCall(parent, method, options, arguments, arguments.identity(), ResidentVersion::key);
    }

    /** The key that format 1 gave the call. Null if that is not wanted, or if it had none. */
    public static @Nullable Key ofCallInFormatOne(
            @Nullable Call parent, CalledMethod method, CallOptions options, Arguments arguments) {
        Payload plain = arguments.formatOne();
        return plain == null ? null : ofCall(parent, method, options, arguments, plain, ResidentVersion::formatOneKey);
    }

    /** The key without the call's parent, inputs and residents. */
    public static Key ofContent(CalledMethod method, CallOptions options, Arguments arguments) {
        return ofCall(
                null,
                method,
                options,
                new Arguments(
                        arguments.shape(),
                        arguments.plain(),
                        arguments.large(),
                        arguments.identity(),
                        null,
                        List.of(),
                        List.of(),
                        arguments.distributed()));
    }

    /** It goes through lists by index, because every call comes by, and iterators would be allocated. */
    private static Key ofCall(
            @Nullable Call parent,
            CalledMethod method,
            CallOptions options,
            Arguments arguments,
            Payload plain,
            Function<ResidentVersion, Key> versionKeys) {
        HashStream128 hash = STREAM.get().reset();
        put(parent == null ? hash.putLong(NO_PARENT) : put(hash.putLong(Math.abs(parent.id)), parent.key), method.key);
        put(hash, arguments.shape());
        put(hash, plain);
        for (int i = 0; i < arguments.inputs().size(); i++) {
            Call input = arguments.inputs().get(i);
            // The key too, because an id whose records were lost may be given out again.
            put(hash.putLong(input.id), input.key);
        }
        GangSpec gang = options.gang();
        if (gang != null) {
            hash.putInt(gang.min()).putInt(gang.preferred()).putInt(gang.max());
            for (DistributedArray array : arguments.distributed()) {
                hash.putLong(array.length());
                array.bytes().chunks().forEach(hash::putBytes);
            }
        }
        for (int i = 0; i < arguments.residents().size(); i++) {
            ResidentUse use = arguments.residents().get(i);
            put(hash.putBoolean(use.reads()).putBoolean(use.writes()), versionKeys.apply(use.from()));
        }
        return finish(hash);
    }

    public static Key ofHandOut(Call call) {
        return finish(put(STREAM.get().reset().putString("hand-out").putLong(call.id), call.key));
    }

    public static Key ofResident(Payload firstValue) {
        HashStream128 hash = STREAM.get().reset().putString("resident");
        put(hash, firstValue);
        return finish(hash);
    }

    /** The same for a large array, from its digest. */
    public static Key ofResident(Key array) {
        return finish(put(STREAM.get().reset().putString("resident array"), array));
    }

    public static Key ofState(Payload identity) {
        HashStream128 hash = STREAM.get().reset().putString("state");
        put(hash, identity);
        return finish(hash);
    }

    static Key ofOutput(Call writer, int index) {
        return finish(put(STREAM.get().reset().putString("output").putLong(writer.id), writer.key)
                .putInt(index));
    }

    public static Key ofRead(ResidentVersion version) {
        return finish(put(STREAM.get().reset().putString("read"), version.key()));
    }

    private static HashStream128 put(HashStream128 hash, Key key) {
        return hash.putLong(key.high()).putLong(key.low());
    }

    private static void put(HashStream128 hash, Payload payload) {
        hash.putLong(payload.length());
        if (payload.length() < LARGE_BYTES) {
            for (int i = 0; i < payload.chunks().size(); i++) {
                hash.putBytes(payload.chunks().get(i));
            }
            return;
        }
        // A chunk hashes faster whole than through a stream, and idle cores can help.
        payload.chunks().parallelStream()
                .map(Hashing.xxh3_128()::hashBytesTo128Bits)
                .toList()
                .forEach(chunk -> put(hash, keyOf(chunk)));
    }

    private static Key finish(HashStream128 hash) {
        return keyOf(hash.get());
    }

    private static Key keyOf(HashValue128 value) {
        return new Key(value.getMostSignificantBits(), value.getLeastSignificantBits());
    }
}
