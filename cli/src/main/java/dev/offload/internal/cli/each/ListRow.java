package dev.offload.internal.cli.each;

import java.util.Map;

/**
 * One line of a list, or one row of a table.
 *
 * @param line its number in the file, from 1
 * @param values by the name of each placeholder that the command has
 */
record ListRow(int line, String text, Map<String, String> values) {
    /** The placeholder for its number among the items. */
    static final String NUMBER = "#";
}
