package dev.offload.internal.runtime.codec.bytes;

/** The arguments from {@code first} up to {@code end}, which share no object with the others, and where their bytes lie. */
public record Span(int first, int end, long from, long to) {
    public int count() {
        return end - first;
    }

    public long bytes() {
        return to - from;
    }
}
