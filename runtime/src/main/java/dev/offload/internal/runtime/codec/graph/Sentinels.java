package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.types.Bytecode;
import dev.offload.internal.runtime.codec.types.Bytecode.Instruction;
import dev.offload.internal.runtime.codec.types.Classes;
import dev.offload.internal.runtime.codec.types.Refusals;
import dev.offload.internal.runtime.codec.types.Slot;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javassist.bytecode.Opcode;
import org.jspecify.annotations.Nullable;

/** Tells a {@code static final} object whose identity matters from one that merely holds data. */
final class Sentinels {
    /** An object with more parts than this is data. */
    private static final int MOST_PARTS = 64;

    /** What the code of a class, and of those nested with it, does to fields. */
    private record Uses(Set<Instruction> compared, Set<Instruction> reassigned) {}

    private static final ClassValue<Uses> USES_BY_NEST = new ClassValue<>() {
        @Override
        protected Uses computeValue(Class<?> host) {
            Uses uses = new Uses(new HashSet<>(), new HashSet<>());
            for (Class<?> member : host.getNestMembers()) {
                for (Bytecode.Body body : Bytecode.bodiesOf(member)) {
                    addCompared(body.instructions(), uses.compared);
                    if (!body.isConstructor()) {
                        body.assignments().forEach(uses.reassigned::add);
                    }
                }
            }
            return uses;
        }
    };

    private Sentinels() {}

    /** Empty for data. */
    static Optional<Constant.Arrival> classify(Field field, Object value) {
        Class<?> type = value.getClass();
        if (Classes.isJdk(field.getDeclaringClass())) {
            // Another JDK may lack a private one, so such a name is the last resort.
            boolean named = Modifier.isPublic(field.getModifiers())
                    || (Rebuilt.of(type) == null && Refusals.reasonFor(type) != null);
            return named ? Optional.of(Constant.Arrival.OWN) : Optional.empty();
        }
        if (!type.isArray() && fieldsOf(type).isEmpty()) {
            return Optional.of(Constant.Arrival.OWN_OR_COPY);
        }
        if (usesIn(field.getDeclaringClass()).compared.stream().anyMatch(read -> read.uses(field))) {
            boolean container = type.isArray() || value instanceof Collection || value instanceof Map;
            return Optional.of(container ? Constant.Arrival.OWN_OR_COPY : Constant.Arrival.OWN_OR_REFUSED);
        }
        boolean own = isDeclaredByItsClass(field, value);
        boolean meant = own || (!type.isArray() && !Classes.overrides(type, "equals", Object.class));
        return meant && isImmutable(value, own) ? Optional.of(Constant.Arrival.OWN_OR_COPY) : Optional.empty();
    }

    static boolean isDeclaredByItsClass(Field field, Object value) {
        return field.getDeclaringClass().isInstance(value);
    }

    /** A task could change anything else, and must do that to a copy. */
    private static boolean isImmutable(Object root, boolean trustItsCode) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<@Nullable Object> left = new ArrayList<>(List.of(root));
        while (!left.isEmpty()) {
            Object next = left.remove(left.size() - 1);
            if (next == null || !Forms.of(next.getClass()).isTracked() || !seen.add(next)) {
                continue;
            }
            Class<?> type = next.getClass();
            if (seen.size() > MOST_PARTS || (type.isArray() && Array.getLength(next) > 0)) {
                return false;
            }
            if (type.getNestHost() == List.of().getClass().getNestHost()) {
                left.addAll(next instanceof Map<?, ?> map ? map.entrySet() : (Collection<?>) next);
                continue;
            }
            for (Field field : fieldsOf(type)) {
                if (!Modifier.isFinal(field.getModifiers()) && !(trustItsCode && isSetOnce(field))) {
                    return false;
                }
                left.add(new Slot(field).get(next));
            }
        }
        return true;
    }

    private static boolean isSetOnce(Field field) {
        return !Classes.isJdk(field.getDeclaringClass())
                && usesIn(field.getDeclaringClass()).reassigned.stream()
                        .noneMatch(assignment -> assignment.name().equals(field.getName()));
    }

    private static List<Field> fieldsOf(Class<?> type) {
        return Classes.lineage(type).stream().flatMap(Classes::instanceFields).toList();
    }

    private static Uses usesIn(Class<?> type) {
        return USES_BY_NEST.get(type.getNestHost());
    }

    /** Finds {@code x == FIELD}, and {@code FIELD == x} where x is a variable or a field of one. */
    private static void addCompared(List<Instruction> code, Set<Instruction> compared) {
        for (int at = 1; at < code.size(); at++) {
            if (code.get(at).opcode() != Opcode.IF_ACMPEQ && code.get(at).opcode() != Opcode.IF_ACMPNE) {
                continue;
            }
            int operand = at - 1;
            compared.add(code.get(operand));
            while (operand > 0 && code.get(operand).opcode() == Opcode.GETFIELD) {
                operand--;
            }
            if (operand > 0 && pushesAVariable(code.get(operand).opcode())) {
                compared.add(code.get(operand - 1));
            }
        }
        compared.removeIf(instruction -> instruction.opcode() != Opcode.GETSTATIC);
    }

    private static boolean pushesAVariable(int opcode) {
        return opcode == Opcode.ALOAD
                || opcode == Opcode.GETSTATIC
                || (opcode >= Opcode.ALOAD_0 && opcode <= Opcode.ALOAD_3);
    }
}
