package dev.offload.internal.common.launch;

import java.util.List;

/** Something that Offload itself tells the user: how it reads on standard error, and how a launcher gets to hear of it. */
public record Notice(Level level, String text) {
    public enum Level {
        NOTE,
        /** A rank was lost. */
        LOSS,
        /** The program is launched again. */
        RESTART,
        WARNING,
        ERROR
    }

    /** It may quote a task's arguments or exception, which must not steer a terminal. */
    public Notice {
        StringBuilder plain = new StringBuilder(text);
        for (int i = 0; i < plain.length(); i++) {
            if (Character.isISOControl(plain.charAt(i)) && plain.charAt(i) != '\n' && plain.charAt(i) != '\t') {
                plain.setCharAt(i, '?');
            }
        }
        text = plain.toString();
    }

    public static Notice note(String text) {
        return new Notice(Level.NOTE, text);
    }

    public static Notice warning(String text) {
        return new Notice(Level.WARNING, text);
    }

    public static Notice error(String text) {
        return new Notice(Level.ERROR, text);
    }

    public static Notice restart(String reason) {
        return new Notice(Level.RESTART, reason + "; launching again");
    }

    /** Those of all hosts and launches, and of the launcher, oldest first. */
    public static List<Notice> recordedIn(LaunchFolder launch) {
        return launch.read(LaunchFolder.Fact.NOTICES).stream()
                .map(line -> line.split(" ", 2))
                .map(parts -> new Notice(Level.valueOf(parts[0]), parts[1]))
                .toList();
    }

    public void recordIn(LaunchFolder launch) {
        launch.add(LaunchFolder.Fact.NOTICES, level + " " + text);
    }

    /** Whether it tells of more than a fault that was recovered from. */
    public boolean isTrouble() {
        return level == Level.WARNING || level == Level.ERROR;
    }

    /** The text, marked if it is a warning. */
    public String message() {
        return level == Level.WARNING ? "warning: " + text : text;
    }

    /** As it is printed. */
    public String line() {
        return "offload: " + message();
    }
}
