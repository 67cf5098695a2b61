package dev.offload.internal.transport.link;

/**
 * One side's view of the two rings between the host and a rank.
 *
 * @param wakePeer wakes whoever is at the other end of both rings
 * @param exact whether the host reads the very memory that the rank writes, so that nothing is lost with the rank
 */
public record Link(Ring inbound, Ring outbound, Runnable wakePeer, boolean exact) {
    public RingReader reader() {
        return new RingReader(inbound, wakePeer);
    }

    public RingWriter writer() {
        return new RingWriter(outbound, wakePeer);
    }
}
