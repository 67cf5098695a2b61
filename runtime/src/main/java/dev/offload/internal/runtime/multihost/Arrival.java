package dev.offload.internal.runtime.multihost;

/** What a host brings to a meeting of all hosts: where it is in its program, and what it has to say there. */
record Arrival(Barrier occasion, String text) {
    enum Barrier {
        START("starts a runtime"),
        WITH_MPI("calls withMpi"),
        AFTER_MPI("returns from withMpi"),
        CHECKPOINT("calls checkpoint"),
        /** It stands for the host at every later meeting. */
        END("has ended");

        final String phrase;

        Barrier(String phrase) {
            this.phrase = phrase;
        }
    }

    boolean isEnd() {
        return occasion == Barrier.END;
    }
}
