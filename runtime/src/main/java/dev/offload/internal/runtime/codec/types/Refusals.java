package dev.offload.internal.runtime.codec.types;

import dev.offload.OffloadRuntime;
import dev.offload.TaskContext;
import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.spi.TaskSubmitter;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells the classes whose fields mean nothing in another process. */
public final class Refusals {
    /** What the JDK has left without {@code Serializable}, though it is only data. Nested classes count too. */
    private static final Pattern JDK_DATA = Pattern.compile("(java\\.time\\..*|jdk\\.(internal\\.)?random\\..*"
            + "|java\\.util\\.(SplittableRandom|(Int|Long|Double)SummaryStatistics|StringJoiner|HexFormat|Formatter"
            + "|Base64|zip\\.(CRC32C?|Adler32)|stream\\.Collectors|random\\..*)|java\\.awt\\.image\\.\\w*SampleModel"
            + "|java\\.nio\\.file\\.attribute\\.FileTime|java\\.lang\\.Runtime\\$Version)"
            + "(\\$.*)?");

    private static final Pattern SURELY_NATIVE =
            Pattern.compile("(?i)_?(native|memory|swigC)_?(addr|address|ptr|pointer|handle|obj)_?");
    private static final Pattern PERHAPS_NATIVE = Pattern.compile("(?i).*(addr|address|ptr|pointer|handle|peer)_?");

    private Refusals() {}

    /** Null if the class can be copied field by field, or through its own hooks. */
    public static @Nullable String reasonFor(Class<?> type) {
        if (OffloadRuntime.class.isAssignableFrom(type)
                || TaskContext.class.isAssignableFrom(type)
                || TaskSubmitter.class.isAssignableFrom(type)) {
            return "it works only where it was made; leave it out, or make its field transient";
        }
        if (hasClosedState(type)) {
            return "it has state that cannot be copied; make its field transient, or " + Failure.CODEC_REMEDY;
        }
        return null;
    }

    /** Nothing marks an address, so this goes by the field's name, and by signs of native code in its class. */
    public static boolean isNativeAddress(Field field, Class<?> type) {
        if (field.getType() != long.class || Classes.isJdk(field.getDeclaringClass())) {
            return false;
        }
        return SURELY_NATIVE.matcher(field.getName()).matches()
                || (PERHAPS_NATIVE.matcher(field.getName()).matches()
                        && (AutoCloseable.class.isAssignableFrom(type)
                                || field.getDeclaringClass().getName().endsWith("Pointer")
                                || Arrays.stream(field.getDeclaringClass().getDeclaredMethods())
                                        .anyMatch(method -> Modifier.isNative(method.getModifiers()))));
    }

    public static boolean isJdkData(Class<?> type) {
        return JDK_DATA.matcher(type.getName()).matches();
    }

    /** A serializable class of the JDK answers for its own bases. */
    private static boolean hasClosedState(Class<?> type) {
        // Reflection does not even list the fields of a class loader, nor of some other classes of the JDK.
        if (ClassLoader.class.isAssignableFrom(type)) {
            return true;
        }
        for (Class<?> owner : Classes.lineage(type)) {
            if (Classes.isJdk(owner)) {
                return !Serializable.class.isAssignableFrom(owner)
                        && !isJdkData(owner)
                        && (owner == type || Classes.stateOf(owner).findAny().isPresent());
            }
        }
        return false;
    }
}
