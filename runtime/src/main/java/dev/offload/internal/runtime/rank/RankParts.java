package dev.offload.internal.runtime.rank;

import dev.offload.internal.runtime.codec.Codec;

/** What all attempts on a rank share. */
record RankParts(
        RankSetup setup,
        RankLoop loop,
        RankControl control,
        Reporter reporter,
        RankLocals locals,
        Codec codec,
        MpiLender mpi) {}
