package dev.offload.internal.scheduler;

import java.math.BigDecimal;
import java.util.Locale;

/** How a job's speed follows its size. Both are relative to the size that it asks for. */
public sealed interface Speedup {
    Speedup LINEAR = new Power(1);

    double at(double relativeSize);

    /** As {@link #parse} reads it. */
    String text();

    /** Amdahl's law, where {@code serial} is the part of the run time at the size asked for that no size changes. */
    record Amdahl(double serial) implements Speedup {
        public Amdahl {
            if (!(serial >= 0 && serial <= 1)) {
                throw new IllegalArgumentException("the serial part must be from 0 to 1, not " + serial);
            }
        }

        @Override
        public double at(double relativeSize) {
            return 1 / (serial + (1 - serial) / relativeSize);
        }

        @Override
        public String text() {
            return "amdahl:" + BigDecimal.valueOf(serial).toPlainString();
        }
    }

    record Power(double exponent) implements Speedup {
        public Power {
            if (!(exponent >= 0 && exponent <= 1)) {
                throw new IllegalArgumentException("the exponent must be from 0 to 1, not " + exponent);
            }
        }

        @Override
        public double at(double relativeSize) {
            return exponent == 1 ? relativeSize : StrictMath.pow(relativeSize, exponent);
        }

        @Override
        public String text() {
            return "power:" + BigDecimal.valueOf(exponent).toPlainString();
        }
    }

    /** Reads {@code linear}, {@code amdahl:SERIAL} or {@code power:EXPONENT}. */
    static Speedup parse(String text) {
        String curve = text.strip().toLowerCase(Locale.ROOT);
        if (curve.equals("linear")) {
            return LINEAR;
        }
        if (!curve.matches("(amdahl|power):\\d*\\.?\\d+")) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a speed-up curve. Write it like linear, amdahl:0.1 or power:0.8");
        }
        double parameter = Double.parseDouble(curve.substring(curve.indexOf(':') + 1));
        return curve.startsWith("amdahl") ? new Amdahl(parameter) : new Power(parameter);
    }
}
