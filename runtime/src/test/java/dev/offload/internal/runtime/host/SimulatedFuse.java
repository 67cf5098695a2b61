package dev.offload.internal.runtime.host;

/** Kills the host at one of the points at which it touches the journal, a rank or the program. */
final class SimulatedFuse {
    static final class Blown extends RuntimeException {
        private Blown() {
            super(null, null, false, false);
        }
    }

    private final SimulatedWorld world;
    private long pointsLeft;

    SimulatedFuse(SimulatedWorld world, long points) {
        this.world = world;
        pointsLeft = points;
    }

    void pass(SimulationBranch point) {
        if (--pointsLeft == 0) {
            world.trace("fault", point);
            world.mark(point);
            throw new Blown();
        }
    }
}
