package dev.offload.internal.runtime.codec.bytes;

import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.KryoBufferUnderflowException;
import java.io.EOFException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import org.jspecify.annotations.Nullable;

/** Gathers the parts of a {@link CodecException}'s message on its way out of a value. The innermost of each is kept. */
public final class Failure extends RuntimeException {
    public static final String CODEC_REMEDY =
            "name a ValueCodec for it, or for what holds it, in META-INF/services/dev.offload.ValueCodec";

    private static final int MAX_REASON_CHARS = 300;

    private @Nullable String typeName;
    private @Nullable String place;

    public Failure(String reason) {
        this(reason, null);
    }

    public Failure(String reason, @Nullable Throwable cause) {
        super(reason, cause, false, false);
    }

    public static Failure of(Throwable thrown) {
        if (thrown instanceof Failure failure) {
            return failure;
        }
        if (thrown instanceof StackOverflowError) {
            return tooDeep();
        }
        if (thrown instanceof KryoBufferUnderflowException || thrown instanceof EOFException) {
            return new Failure("its bytes end too early");
        }
        if (thrown instanceof ClassNotFoundException) {
            return new Failure("its class is not on the class path").about(String.valueOf(thrown.getMessage()));
        }
        Throwable cause = thrown.getCause();
        if (cause != null && isWrapper(thrown)) {
            return of(cause);
        }
        String line = thrown.toString().lines().findFirst().orElse("");
        return new Failure(line.length() > MAX_REASON_CHARS ? line.substring(0, MAX_REASON_CHARS) + "…" : line, thrown);
    }

    public static Failure tooDeep() {
        return new Failure("it is nested too deeply; hold a long chain of objects in a list or an array");
    }

    public Failure about(Class<?> type) {
        return about(type.isHidden() ? "lambda of " + type.getNestHost().getName() : type.getTypeName());
    }

    public Failure about(String name) {
        if (typeName == null) {
            typeName = name;
        }
        return this;
    }

    public Failure in(Field field) {
        return in(
                "field " + field.getName() + " of " + field.getDeclaringClass().getName());
    }

    /** Says what holds the offender, if one is named already. */
    public Failure in(String holder) {
        if (place == null && typeName != null) {
            place = holder;
        }
        return this;
    }

    public CodecException toException(String participle) {
        String noun = typeName == null ? "value" : typeName;
        String article = "aeio".indexOf(noun.charAt(0)) < 0 ? "a " : "an ";
        String where = place == null ? "" : " (in " + place + ")";
        return new CodecException(
                article + noun + where + " cannot be " + participle + ": " + getMessage(), getCause());
    }

    private static boolean isWrapper(Throwable thrown) {
        return thrown instanceof InvocationTargetException
                || thrown instanceof ExceptionInInitializerError
                || thrown instanceof KryoException;
    }
}
