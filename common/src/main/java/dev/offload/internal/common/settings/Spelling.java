package dev.offload.internal.common.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a user meant. Letter case, and what stands between words, make no difference. */
public final class Spelling {
    private static final int LONGEST_NAME = 64;

    private Spelling() {}

    /** A sentence to append that asks whether the nearest name was meant; or nothing, if none is near. */
    public static String hint(String given, Collection<String> names) {
        return nearest(given, names).map(Spelling::didYouMean).orElse("");
    }

    /** The name of which this is a misspelling, or else one that it shortens or adds to. */
    static Optional<String> nearest(String given, Collection<String> names) {
        String letters = lettersOf(given);
        return misspelt(given, names)
                .or(() -> names.stream()
                        .filter(name -> overlap(letters, lettersOf(name)))
                        .min(Comparator.comparingInt(
                                name -> Math.abs(lettersOf(name).length() - letters.length()))));
    }

    /** The name that is one slip away, or two if it is long. */
    static Optional<String> misspelt(String given, Collection<String> names) {
        String letters = lettersOf(given);
        if (letters.length() > LONGEST_NAME) {
            return Optional.empty();
        }
        return names.stream()
                .filter(name ->
                        slips(letters, lettersOf(name)) <= (lettersOf(name).length() > 6 ? 2 : 1))
                .min(Comparator.comparingInt(name -> slips(letters, lettersOf(name))));
    }

    static String didYouMean(String name) {
        return " Did you mean " + name + "?";
    }

    private static String lettersOf(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-_.\\s]", "");
    }

    private static boolean overlap(String one, String other) {
        return Math.min(one.length(), other.length()) >= 3 && (one.contains(other) || other.contains(one));
    }

    /** How many letters must be added, dropped, changed, or swapped with the next. The API may use no library. */
    private static int slips(String from, String to) {
        int[][] cost = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int changed = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(changed, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[from.length()][to.length()];
    }
}
