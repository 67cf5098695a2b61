package dev.offload.internal.cli.doctor;

/** What {@code offload doctor} looks at. */
enum Check {
    JAVA("Java"),
    OPEN_MPI("Open MPI"),
    SPAWN("spawn"),
    NETWORK("network"),
    TRANSFER("transfer"),
    RUN_FOLDER("run folder"),
    TEMPORARY("temporary"),
    SHARED_MEMORY("/dev/shm"),
    RECOVERY("recovery"),
    DEVICES("devices");

    private final String label;

    Check(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }

    Finding ok(String text) {
        return new Finding(this, Finding.Verdict.OK, text);
    }

    Finding note(String text) {
        return new Finding(this, Finding.Verdict.NOTE, text);
    }

    Finding failed(String text) {
        return new Finding(this, Finding.Verdict.FAILED, text);
    }
}
