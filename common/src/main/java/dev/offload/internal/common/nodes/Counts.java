package dev.offload.internal.common.nodes;

/** Reads a number of slots, ranks or cores. */
public final class Counts {
    private Counts() {}

    public static int parse(String text) {
        if (!text.strip().matches("0*[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException("'" + text + "' is not a whole number from 1 to 999999999");
        }
        return Integer.parseInt(text.strip());
    }
}
