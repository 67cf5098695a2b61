package dev.offload.internal.run.journal;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A call's arguments as messages and tools show them. Each is an int, a long, a double or a finished text: numbers become
 * text only when somebody looks, because every call is journalled.
 */
public final class ShownArguments {
    // Stored format: the tags are fixed.
    private static final byte TEXT = 0;
    private static final byte INT = 1;
    private static final byte LONG = 2;
    private static final byte DOUBLE = 3;

    private ShownArguments() {}

    public static String format(List<Object> arguments) {
        return arguments.stream().map(Object::toString).collect(Collectors.joining(", "));
    }

    static void put(ByteBuffer out, List<Object> arguments) {
        out.put((byte) arguments.size());
        for (int i = 0; i < arguments.size(); i++) {
            Object argument = arguments.get(i);
            if (argument instanceof Integer number) {
                out.put(INT).putInt(number);
            } else if (argument instanceof Long number) {
                out.put(LONG).putLong(number);
            } else if (argument instanceof Double number) {
                out.put(DOUBLE).putDouble(number);
            } else {
                Texts.put(out.put(TEXT), argument.toString());
            }
        }
    }

    /** Earlier records end before them. */
    static List<Object> get(ByteBuffer in) {
        if (!in.hasRemaining()) {
            return List.of("…");
        }
        List<Object> arguments = new ArrayList<>();
        for (int left = in.get(); left > 0; left--) {
            arguments.add(
                    switch (in.get()) {
                        case INT -> Integer.valueOf(in.getInt());
                        case LONG -> Long.valueOf(in.getLong());
                        case DOUBLE -> Double.valueOf(in.getDouble());
                        default -> Texts.get(in);
                    });
        }
        return arguments;
    }
}
