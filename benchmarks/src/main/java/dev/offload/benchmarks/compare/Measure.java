package dev.offload.benchmarks.compare;

import java.util.Locale;

/** A row of the table. They are taken in this order, so that only the last has workers that are new and cold. */
enum Measure {
    LAUNCH("Launch to first result, s", false),
    THROUGHPUT("Empty tasks a second, 1,024 in flight", true),
    ROUND_TRIP("Round trip, µs", false),
    CHAIN("Chain of 32 arrays of 32 MiB, s", false),
    SHUFFLE("Shuffle of 256 arrays of 4 MiB, s", false),
    BROADCAST("Broadcast of 64 MiB to 200 tasks, s", false),
    DISK("On disk after 4 rounds of those, MB", false),
    ARGUMENT("16 MiB argument, GB/s", true),
    METG_INDEPENDENT("METG(50%), independent tasks, µs", false),
    METG_STENCIL("METG(50%), stencil, µs", false),
    KILL("Kill to the task's restart, ms", false);

    final String title;
    final boolean higherIsBetter;

    Measure(String title, boolean higherIsBetter) {
        this.title = title;
        this.higherIsBetter = higherIsBetter;
    }

    /** Its name on the command line and in JSON. */
    String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** How many times as good the first figure is as the second. */
    double advantage(double figure, double other) {
        return higherIsBetter ? figure / other : other / figure;
    }
}
