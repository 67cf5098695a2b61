package dev.offload.internal.processor;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.WildcardTypeName;
import dev.offload.In;
import dev.offload.InOut;
import dev.offload.Out;
import dev.offload.Resident;
import dev.offload.device.DeviceArray;
import dev.offload.spi.ResidentArgument;
import dev.offload.spi.ResidentArgument.Access;
import dev.offload.spi.ResidentArgument.View;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * A task's parameter that takes a resident.
 *
 * @param valueType the type of the resident's value
 */
record ResidentParameter(Access access, View view, TypeName valueType) {
    private static final Map<Class<?>, Access> MARKS =
            Map.of(In.class, Access.IN, Out.class, Access.OUT, InOut.class, Access.IN_OUT);
    private static final Map<Class<?>, Class<?>> ARRAYS_OF_BUFFERS = Map.of(
            ByteBuffer.class, byte[].class,
            ShortBuffer.class, short[].class,
            IntBuffer.class, int[].class,
            LongBuffer.class, long[].class,
            FloatBuffer.class, float[].class,
            DoubleBuffer.class, double[].class);

    static Optional<ResidentParameter> of(VariableElement parameter) {
        return marksOf(parameter).stream().findFirst().map(access -> of(access, parameter.asType()));
    }

    static void check(TaskDeclaration task, VariableElement parameter) throws Misuse {
        String problem = problemOf(task, parameter);
        if (problem != null) {
            throw new Misuse(
                    parameter, "parameter '%s' of task %s %s", parameter.getSimpleName(), task.name(), problem);
        }
    }

    /** A reader also takes a resident of a subtype. */
    TypeName stubType() {
        boolean covariant = access == Access.IN && view == View.VALUE;
        return ParameterizedTypeName.get(
                ClassName.get(Resident.class), covariant ? WildcardTypeName.subtypeOf(valueType) : valueType);
    }

    CodeBlock argument(String name) {
        return CodeBlock.of(
                "new $T($L, $T.$L, $T.$L)", ResidentArgument.class, name, Access.class, access, View.class, view);
    }

    private static ResidentParameter of(Access access, TypeMirror type) {
        if (MentionedTypes.is(type, DeviceArray.class)) {
            List<? extends TypeMirror> arguments = ((DeclaredType) type).getTypeArguments();
            return new ResidentParameter(
                    access, View.DEVICE, TypeName.get(arguments.isEmpty() ? type : arguments.get(0)));
        }
        return ARRAYS_OF_BUFFERS.entrySet().stream()
                .filter(buffer -> MentionedTypes.is(type, buffer.getKey()))
                .findFirst()
                .map(buffer -> new ResidentParameter(access, View.MAPPED, TypeName.get(buffer.getValue())))
                .orElseGet(() -> new ResidentParameter(
                        access, View.VALUE, TypeName.get(type).box()));
    }

    private static @Nullable String problemOf(TaskDeclaration task, VariableElement parameter) {
        ResidentParameter resident = of(parameter).orElse(null);
        if (resident == null) {
            return MentionedTypes.is(parameter.asType(), DeviceArray.class)
                    ? "is a DeviceArray, which comes from a resident. Mark it @In, @Out or @InOut."
                    : null;
        }
        if (task.options().gang().isPresent()) {
            return "cannot be a resident, because the task is a gang. Pass the value, or Input.distributed.";
        }
        if (marksOf(parameter).size() > 1) {
            return "has more than one of @In, @Out and @InOut. Keep one.";
        }
        if (resident.access != Access.IN && resident.valueType.isBoxedPrimitive()) {
            return "cannot be changed in place. Use an array or an object.";
        }
        if (resident.access != Access.IN && resident.view == View.MAPPED) {
            return "is a mapped buffer, which is read-only. Mark it @In, or declare the array's type.";
        }
        if (resident.view != View.DEVICE) {
            return null;
        }
        if (ARRAYS_OF_BUFFERS.values().stream().map(TypeName::get).noneMatch(resident.valueType::equals)) {
            return "must be a DeviceArray of byte[], short[], int[], long[], float[] or double[].";
        }
        return task.options().device().isEmpty()
                ? "is a DeviceArray, but the task has no device. Add device = DeviceKind.ANY to @Offload."
                : null;
    }

    private static List<Access> marksOf(VariableElement parameter) {
        return MARKS.entrySet().stream()
                .filter(mark -> parameter.getAnnotationMirrors().stream()
                        .anyMatch(mirror -> MentionedTypes.is(mirror.getAnnotationType(), mark.getKey())))
                .map(Map.Entry::getValue)
                .toList();
    }
}
