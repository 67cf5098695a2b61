package dev.offload.internal.runtime.rank;

import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.rank.control.RankControl;
import dev.offload.internal.runtime.rank.control.Reporter;
import dev.offload.internal.runtime.rank.values.RankStore;
import dev.offload.internal.runtime.rank.values.SpareArrays;
import dev.offload.internal.runtime.stored.StoreCodec;
import dev.offload.internal.transport.MpiLender;

/** What all attempts on a rank share. The codecs are the task thread's. */
record RankParts(
        RankSetup setup,
        RankLoop loop,
        RankControl control,
        Reporter reporter,
        RankLocals locals,
        RankStore store,
        StoreCodec storeCodec,
        SpareArrays spareArrays,
        MpiLender mpi,
        CodeCheck code) {
    Codec codec() {
        return storeCodec.codec();
    }
}
