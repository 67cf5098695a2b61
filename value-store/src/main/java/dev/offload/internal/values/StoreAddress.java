package dev.offload.internal.values;

/**
 * One life of one store. A store that replaces a lost one has another id, and none of its values.
 *
 * @param node the kernel's name of its node
 * @param host the name or address at which other nodes reach it
 * @param port 0 in a run of one node
 */
public record StoreAddress(long id, String node, String host, int port) {
    @Override
    public String toString() {
        return "the store on " + node;
    }
}
