package dev.offload.internal.runtime.call;

/** Derives one seed from another. A stored format: a resumed run must draw what it drew before. */
public final class SeedMixer {
    private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

    private SeedMixer() {}

    /** For one seed, no two parts give the same result. */
    public static long mix(long seed, long part) {
        return scramble(scramble(seed + GOLDEN_RATIO) + part * GOLDEN_RATIO);
    }

    /** The finalizer of SplitMix64. */
    private static long scramble(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xBF58_476D_1CE4_E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D0_49BB_1331_11EBL;
        return mixed ^ (mixed >>> 31);
    }
}
