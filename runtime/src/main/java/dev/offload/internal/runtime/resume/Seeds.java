package dev.offload.internal.runtime.resume;

import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.call.SeedMixer;
import dev.offload.internal.runtime.journal.Basis;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.CalledMethod;
import dev.offload.internal.runtime.submission.Keys;
import dev.offload.internal.store.index.LongTable;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls' seeds. No id goes into them, because ids depend on timing once tasks or several threads call. A
 * resumed run must make the same seeds, so how they are made is a stored format.
 */
public final class Seeds {
    private final Basis basis;
    private final long ofRuntime;

    /** How often {@code main} has made each call since its last checkpoint, which is as far as a resumed run can count. */
    private final LongTable occurrences;

    Seeds(Basis basis, long setting, int host, Path scratch) {
        this.basis = basis;
        ofRuntime = SeedMixer.mix(SeedMixer.mix(setting, host), basis.origin().runtime());
        occurrences = new LongTable(scratch);
    }

    /** What equal calls share. */
    public long ofContent(
            @Nullable Call parent, Key key, CalledMethod method, CallOptions options, Arguments arguments) {
        boolean keyHasIds = parent != null
                || !arguments.inputs().isEmpty()
                || !arguments.residents().isEmpty();
        Key content = keyHasIds ? Keys.ofContent(method, options, arguments) : key;
        long seed = SeedMixer.mix(
                parent != null ? parent.seed : SeedMixer.mix(ofRuntime, basis.checkpoints()), content.low());
        for (int i = 0; i < arguments.inputs().size(); i++) {
            seed = SeedMixer.mix(seed, arguments.inputs().get(i).seed);
        }
        return seed;
    }

    /** Counts a call of {@code main}'s, from 0. */
    synchronized long nextOccurrence(long ofContent) {
        long earlier = occurrences.get(ofContent);
        occurrences.put(ofContent, earlier + 1);
        return earlier;
    }

    public long of(long id, long ofContent, long occurrence) {
        return basis.origin().isFormatOne()
                ? new SplittableRandom(id).nextLong()
                : SeedMixer.mix(ofContent, occurrence);
    }

    synchronized void forgetOccurrences() {
        occurrences.close();
    }
}
