package dev.offload.internal.cli.install;

import java.util.Optional;

/** The outcome of one check. The text of a failure says how to mend it. */
record Finding(Check check, Verdict verdict, String text) {
    private static final String MARK = "finding";

    /** A note tells of a limit that does not stop a run. */
    enum Verdict {
        OK,
        NOTE,
        FAILED
    }

    /** Reads a line of a probe's output, which may be anybody's. */
    static Optional<Finding> decode(String line) {
        String[] fields = line.split("\t", 4);
        return fields.length == 4 && fields[0].equals(MARK)
                ? Optional.of(new Finding(
                        Check.valueOf(fields[1]), Verdict.valueOf(fields[2]), fields[3].replace('\t', '\n')))
                : Optional.empty();
    }

    String encode() {
        return String.join("\t", MARK, check.name(), verdict.name(), text.replaceAll("\\R", "\t"));
    }

    boolean isFailure() {
        return verdict == Verdict.FAILED;
    }

    String format() {
        String word = switch (verdict) {
            case OK -> "ok";
            case NOTE -> "note";
            case FAILED -> "FAILED";
        };
        String head = "  %-7s %-11s ".formatted(word, check.label());
        return head + text.replace("\n", "\n" + " ".repeat(head.length()));
    }
}
