package dev.offload.internal.run.model;

/** Texts by index, empty until set, without an object for each. Equal ones in a row are kept once. */
final class TextColumn {
    private final StringBuilder characters = new StringBuilder();
    private final Column starts = new Column();
    private final Column lengths = new Column();
    private String last = "";

    String get(long index) {
        int length = lengths.getInt(index);
        return length == 0 ? "" : characters.substring(starts.getInt(index), starts.getInt(index) + length);
    }

    void set(long index, String text) {
        lengths.set(index, text.length());
        if (text.isEmpty()) {
            return;
        }
        if (!text.equals(last)) {
            characters.append(text);
            last = text;
        }
        starts.set(index, characters.length() - text.length());
    }
}
