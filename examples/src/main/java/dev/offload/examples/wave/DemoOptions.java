package dev.offload.examples.wave;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;

/** The demo's command line. */
record DemoOptions(int shots, Path image, boolean kill, boolean device) {
    static final String USAGE = "usage: WaveDemo [--shots N] [--image FILE] [--no-kill] [--device]";

    private static final int DEFAULT_SHOTS = 10;

    /** Throws an IllegalArgumentException that says what is wrong. */
    static DemoOptions parse(String... arguments) {
        int shots = DEFAULT_SHOTS;
        Path image = Path.of("wave.png");
        boolean kill = true;
        boolean device = false;
        for (Iterator<String> words = List.of(arguments).iterator(); words.hasNext(); ) {
            String flag = words.next();
            switch (flag) {
                case "--shots" -> shots = shotCount(valueOf(flag, words));
                case "--image" -> image = imageFile(valueOf(flag, words));
                case "--no-kill" -> kill = false;
                case "--device" -> device = true;
                default -> throw new IllegalArgumentException("unknown option '" + flag + "'");
            }
        }
        return new DemoOptions(shots, image, kill, device);
    }

    /** The middle shot kills its rank. */
    boolean killsRank(int shot) {
        return kill && shot == (shots + 1) / 2;
    }

    private static String valueOf(String flag, Iterator<String> words) {
        if (!words.hasNext()) {
            throw new IllegalArgumentException(flag + " needs a value");
        }
        return words.next();
    }

    private static int shotCount(String text) {
        if (!text.matches("[1-9][0-9]{0,3}")) {
            throw new IllegalArgumentException("--shots must be a number from 1 to 9999, not '" + text + "'");
        }
        return Integer.parseInt(text);
    }

    private static Path imageFile(String text) {
        Path file = Path.of(text);
        if (Files.isDirectory(file) || !Files.isDirectory(file.resolveSibling("."))) {
            throw new IllegalArgumentException("--image must name a file in a folder that exists, not '" + text + "'");
        }
        return file;
    }
}
