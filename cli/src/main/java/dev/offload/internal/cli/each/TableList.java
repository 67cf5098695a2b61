package dev.offload.internal.cli.each;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * A list that is a table, as a spreadsheet saves it. Its header is the first row that has all the columns which the command
 * names, in any letter case, and its separator is the one with which that row has most cells.
 */
final class TableList {
    private static final String SEPARATORS = ",;\t|";

    /** Titles and notes may come before the header. */
    private static final int MOST_ROWS_ABOVE = 50;

    private record Header(char separator, long record, List<String> names) {}

    private TableList() {}

    static List<ListRow> read(String text, Set<String> placeholders) {
        Set<String> columns = new LinkedHashSet<>(placeholders);
        columns.remove(ListRow.NUMBER);
        List<Header> headers = new ArrayList<>();
        SEPARATORS.chars().forEach(separator -> headers.addAll(firstRows(text, (char) separator)));
        Comparator<Header> widest = Comparator.comparingInt(header -> -header.names.size());
        Header header = headers.stream()
                .filter(row -> columns.stream().map(TableList::nameOf).allMatch(row.names::contains))
                .min(Comparator.comparingLong(Header::record).thenComparing(widest))
                .orElseThrow(() -> noHeader(
                        headers.stream()
                                .min(widest.thenComparingLong(Header::record))
                                .map(Header::names)
                                .orElse(List.of()),
                        columns));
        for (String column : columns) {
            if (Collections.frequency(header.names, nameOf(column)) > 1) {
                throw new IllegalArgumentException("it has several columns named " + column);
            }
        }
        return rowsBelow(header, text, columns);
    }

    private static List<ListRow> rowsBelow(Header header, String text, Set<String> columns) {
        List<ListRow> rows = new ArrayList<>();
        try (CSVParser parser = parserOf(text, header.separator)) {
            long lastLine = 0;
            for (CSVRecord record : parser) {
                int line = (int) lastLine + 1;
                lastLine = parser.getCurrentLineNumber();
                List<String> cells = withoutEmptyEnd(record.toList());
                if (record.getRecordNumber() <= header.record
                        || cells.isEmpty()
                        || namesOf(cells).equals(header.names)) {
                    continue;
                }
                if (cells.size() > header.names.size() || record.size() < header.names.size()) {
                    throw new IllegalArgumentException(
                            "line " + line + " has " + record.size() + " cells, and the header has "
                                    + header.names.size()
                                    + ". Put a cell that holds the separator in double quotes, and remove notes below the table");
                }
                Map<String, String> values = new HashMap<>(Map.of(ListRow.NUMBER, String.valueOf(rows.size() + 1)));
                columns.forEach(column -> values.put(column, record.get(header.names.indexOf(nameOf(column)))));
                rows.add(new ListRow(line, String.join(", ", cells), Map.copyOf(values)));
            }
        } catch (IOException | UncheckedIOException e) {
            throw new IllegalArgumentException(
                    "its quotes are wrong: "
                            + requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
        return rows;
    }

    private static List<Header> firstRows(String text, char separator) {
        List<Header> rows = new ArrayList<>();
        try (CSVParser parser = parserOf(text, separator)) {
            parser.stream()
                    .limit(MOST_ROWS_ABOVE + 1)
                    .forEachOrdered(record -> rows.add(new Header(
                            separator, record.getRecordNumber(), namesOf(withoutEmptyEnd(record.toList())))));
        } catch (IOException | UncheckedIOException withThisSeparator) {
            // The rows so far may still hold the header.
        }
        return rows;
    }

    private static CSVParser parserOf(String text, char separator) throws IOException {
        return CSVParser.parse(
                text,
                CSVFormat.RFC4180
                        .builder()
                        .setDelimiter(separator)
                        .setIgnoreSurroundingSpaces(true)
                        .get());
    }

    /** A spreadsheet pads its rows to the widest that was ever used. */
    private static List<String> withoutEmptyEnd(List<String> cells) {
        int end = cells.size();
        while (end > 0 && cells.get(end - 1).isBlank()) {
            end--;
        }
        return cells.subList(0, end);
    }

    private static List<String> namesOf(List<String> cells) {
        return cells.stream().map(TableList::nameOf).toList();
    }

    private static String nameOf(String cell) {
        return cell.replaceAll("[\\h\\v_-]+", " ").strip().toLowerCase(Locale.ROOT);
    }

    private static IllegalArgumentException noHeader(List<String> widest, Set<String> columns) {
        String missing = columns.stream()
                .filter(column -> !widest.contains(nameOf(column)))
                .findFirst()
                .orElse("");
        return new IllegalArgumentException(
                "it has no column " + missing + ". Its header seems to be: " + String.join(", ", widest) + ". If {"
                        + missing + "} is not meant for a column, write {{" + missing + "}}");
    }
}
