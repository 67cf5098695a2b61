package dev.offload.samples;

import java.util.ArrayList;
import java.util.List;

/** Static fields as programs declare them. The codec does not look for any in Offload's internal packages. */
public final class Constants {
    public static final Object MISSING = new Object();
    public static final Label SPECIAL = new Label("special");
    public static final Settings SETTINGS = new Settings();
    public static final List<String> NAMES = new ArrayList<>();

    @SuppressWarnings("MutablePublicArray")
    public static final double[] TABLE = new double[3];

    /** Differs between any two loadings of the class. */
    public static final Label STARTED = new Label("at " + System.identityHashCode(Constants.class));

    private Constants() {}

    /** Immutable, and equal only to itself. */
    public static final class Label {
        public final String text;

        public Label(String text) {
            this.text = text;
        }

        @Override
        public String toString() {
            return text;
        }
    }

    /** Data that main fills in. */
    public static final class Settings {
        public int steps = 1;
    }

    /** Its field is not final, but nothing sets it again. */
    public static final class Unit {
        public static final Unit METRE = new Unit("m");
        private String symbol;

        public Unit(String symbol) {
            this.symbol = symbol;
        }

        @Override
        public String toString() {
            return symbol;
        }
    }

    /** Mutable, with a sentinel of its own kind. */
    public static final class Cell {
        public static final Cell NIL = new Cell(null);
        public Cell next;

        public Cell(Cell next) {
            this.next = next;
        }

        public void link(Cell other) {
            next = other;
        }

        public int length() {
            return this == NIL ? 0 : 1 + next.length();
        }
    }
}
