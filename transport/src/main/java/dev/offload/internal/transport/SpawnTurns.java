package dev.offload.internal.transport;

/** Lets one host launch or accept ranks at a time: between nodes, such calls hang if they overlap. For the MPI thread alone. */
public interface SpawnTurns {
    /** For a host that is the only one. */
    SpawnTurns ALWAYS = new SpawnTurns() {
        @Override
        public boolean tryTake(Runnable whenDue) {
            return true;
        }

        @Override
        public void pass() {}
    };

    /** Does not block. If it is not this host's turn, the host queues for one. */
    boolean tryTake(Runnable whenDue);

    /** Ends this host's turn, or its place in the queue. */
    void pass();
}
