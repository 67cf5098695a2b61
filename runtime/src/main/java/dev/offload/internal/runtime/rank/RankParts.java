package dev.offload.internal.runtime.rank;

import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.rank.control.RankControl;
import dev.offload.internal.runtime.rank.control.Reporter;
import dev.offload.internal.transport.MpiLender;
import java.util.Objects;

/** What all attempts on a rank share. */
record RankParts(
        RankSetup setup,
        RankLoop loop,
        RankControl control,
        Reporter reporter,
        RankLocals locals,
        Codec codec,
        MpiLender mpi,
        CodeCheck code) {
    RankParts(
            RankSetup setup,
            RankLoop loop,
            RankControl control,
            Reporter reporter,
            RankLocals locals,
            Codec codec,
            MpiLender mpi) {
        this(
                setup,
                loop,
                control,
                reporter,
                locals,
                codec,
                mpi,
                new CodeCheck(Objects.requireNonNull(setup.staging().getParent())));
    }
}
