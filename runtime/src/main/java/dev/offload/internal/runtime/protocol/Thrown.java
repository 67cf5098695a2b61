package dev.offload.internal.runtime.protocol;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Texts;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What went wrong in an attempt, as text, so that any exception can travel.
 *
 * @param what the rest of the sentence "task X ..."
 */
public record Thrown(String what, String className, String message, String stack) {
    /** Describes a task's own exception. */
    public static Thrown of(Throwable thrown) {
        String message = textOf(thrown::getMessage);
        String cause = message.isEmpty() ? textOf(thrown::getCause) : message;
        return of("threw " + thrown.getClass().getName() + (cause.isEmpty() ? "" : ": " + cause), thrown);
    }

    public static Thrown of(String what, Throwable thrown) {
        return new Thrown(what, thrown.getClass().getName(), textOf(thrown::getMessage), textOf(() -> {
            StringWriter stack = new StringWriter();
            thrown.printStackTrace(new PrintWriter(stack));
            return stack;
        }));
    }

    public Payload pack() {
        return Texts.pack(what, className, message, stack);
    }

    public static Thrown unpack(Payload packed) {
        ByteBuffer in = Texts.unpack(packed);
        return new Thrown(Texts.get(in), Texts.get(in), Texts.get(in), Texts.get(in));
    }

    /** An exception's methods are the user's code, and may throw in turn. */
    private static String textOf(Supplier<@Nullable Object> source) {
        try {
            return Objects.toString(source.get(), "");
        } catch (RuntimeException | Error e) {
            return "(unprintable: " + e.getClass().getName() + ")";
        }
    }
}
