package dev.offload.examples.wave;

import java.util.List;
import java.util.stream.Stream;

/** The sum of some shots' images. Where they were computed is kept beside it, since only that depends on faults. */
record Stack(Grid image, List<Origin> origins) {
    /** The attempt that gave a shot's image. */
    record Origin(int shot, int attempt, int rank, boolean inHostProcess) {}

    Stack plus(Stack other) {
        return new Stack(
                image.plus(other.image),
                Stream.concat(origins.stream(), other.origins.stream()).toList());
    }
}
