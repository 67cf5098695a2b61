package dev.offload.internal.recovery;

/** One life of a rank. A replacement has the same number and the next incarnation. */
public record RankId(int number, int incarnation) {

    // Written out: a record's own are slow to link, and these run while a run starts.
    @Override
    public boolean equals(Object other) {
        return other instanceof RankId id && id.number == number && id.incarnation == incarnation;
    }

    @Override
    public int hashCode() {
        return number * 8191 + incarnation;
    }

    @Override
    public String toString() {
        return number + "." + incarnation;
    }
}
