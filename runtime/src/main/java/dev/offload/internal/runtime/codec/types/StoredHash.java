package dev.offload.internal.runtime.codec.types;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.types.Bytecode.Body;
import dev.offload.internal.runtime.codec.types.Bytecode.Instruction;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javassist.bytecode.Opcode;
import org.jspecify.annotations.Nullable;

/**
 * A field that keeps an object's hash code. The hash of an enum, or of an object without one of its own, differs between
 * JVMs, so such a field cannot be copied. It travels as the formula that gave it: a seed, a multiplier, and the indices
 * of the fields in order.
 */
public final class StoredHash {
    private static final int[][] SEEDS_AND_MULTIPLIERS = {{1, 31}, {0, 31}, {17, 31}, {17, 37}, {7, 31}};
    private static final int MOST_FIELDS_IN_ANY_ORDER = 5;
    private static final int MOST_FIELDS = 12;
    private static final int MOST_PARTS_SEEN = 64;
    private static final Pattern HASHING = Pattern.compile("hash|hashCode|deepHashCode|identityHashCode");

    /**
     * @param lazy whether {@code hashCode} fills the field when it is 0
     * @param mayAvoidIdentity whether the class takes an enum's ordinal or name
     */
    private record Found(Field field, boolean lazy, boolean mayAvoidIdentity) {}

    private static final ClassValue<Optional<Found>> FOUND = new ClassValue<>() {
        @Override
        protected Optional<Found> computeValue(Class<?> type) {
            return find(type);
        }
    };

    private final Found found;
    private final int index;

    /** The indices of the other fields, in the order of their declaration. */
    private final int[] others;

    private StoredHash(Found found, List<Field> fields) {
        this.found = found;
        index = fields.indexOf(found.field);
        List<Class<?>> lineage = Classes.lineage(found.field.getDeclaringClass());
        Collections.reverse(lineage);
        others = lineage.stream()
                .flatMap(Classes::instanceFields)
                .mapToInt(fields::indexOf)
                .filter(other -> other >= 0 && other != index)
                .limit(MOST_FIELDS)
                .toArray();
    }

    public static @Nullable StoredHash of(Class<?> type, Slot[] slots) {
        List<Field> fields = Arrays.stream(slots).map(slot -> slot.field).toList();
        return FOUND.get(type)
                .filter(found -> fields.contains(found.field))
                .map(found -> new StoredHash(found, fields))
                .orElse(null);
    }

    /** The open fields of a class, without such a one. */
    public static List<Field> otherFields(Class<?> type) {
        List<Field> fields = Classes.openFields(type);
        return FOUND.get(type)
                .map(found -> fields.stream()
                        .filter(field -> !field.equals(found.field))
                        .toList())
                .orElse(fields);
    }

    public static boolean isFormula(Slot slot, @Nullable Object part) {
        return part instanceof int[] && slot.field.getType() == int.class;
    }

    public static int compute(int[] formula, Slot[] slots, Object copy) {
        int hash = formula[0];
        for (int i = 2; i < formula.length; i++) {
            hash = hash * formula[1] + hashOf(slots[formula[i]].get(copy));
        }
        return hash;
    }

    /** Replaces the hash among the values of an object's fields, unless it is the same in every JVM. */
    public void makePortable(@Nullable Object[] values) {
        if (found.lazy) {
            values[index] = 0;
            return;
        }
        if (Arrays.stream(others).noneMatch(other -> restsOnIdentity(values[other]))) {
            return;
        }
        int[] formula = formulaOf(values);
        if (formula == null && !found.mayAvoidIdentity) {
            throw new Failure(
                    "its field " + found.field.getName() + " stores a hash that may rest on that of an enum or an"
                            + " object, which differs between JVMs; compute it in"
                            + " hashCode(), or with Objects.hash of the fields");
        }
        if (formula != null && Arrays.stream(formula).skip(2).anyMatch(used -> restsOnIdentity(values[used]))) {
            values[index] = formula;
        }
    }

    /** The same among what an object's hooks wrote. */
    public void makePortable(Object owner, Slot[] slots, Parts written) {
        @Nullable
        Object[] values = Arrays.stream(slots).map(slot -> slot.get(owner)).toArray();
        makePortable(values);
        int at = Arrays.asList(written.slots()).indexOf(slots[index]);
        if (at >= 0) {
            written.values()[at] = values[index];
        }
    }

    private int @Nullable [] formulaOf(@Nullable Object[] values) {
        int[] hashes = new int[others.length];
        for (int i = 0; i < hashes.length; i++) {
            try {
                hashes[i] = hashOf(values[others[i]]);
            } catch (StackOverflowError ignored) {
                // It hashes a cycle, so the stored hash does not use it.
            }
        }
        int stored = (int) requireNonNull(values[index]);
        for (int[] start : SEEDS_AND_MULTIPLIERS) {
            int[] formula = search(start, start[0], 0, hashes, stored);
            if (formula != null) {
                return formula;
            }
        }
        return null;
    }

    /** Extends a formula, which has given {@code hash} from the fields whose bits are in {@code used}. */
    private int @Nullable [] search(int[] formula, int hash, int used, int[] hashes, int stored) {
        if (used != 0 && hash == stored) {
            return formula;
        }
        int first = hashes.length <= MOST_FIELDS_IN_ANY_ORDER ? 0 : Integer.SIZE - Integer.numberOfLeadingZeros(used);
        for (int next = first; next < hashes.length; next++) {
            if ((used & 1 << next) == 0) {
                int[] longer = Arrays.copyOf(formula, formula.length + 1);
                longer[formula.length] = others[next];
                int[] result = search(longer, hash * formula[1] + hashes[next], used | 1 << next, hashes, stored);
                if (result != null) {
                    return result;
                }
            }
        }
        return null;
    }

    /** An array counts by its elements. */
    private static int hashOf(@Nullable Object value) {
        return Arrays.deepHashCode(new Object[] {value}) - 31;
    }

    /** Goes by the first parts of a large value. */
    private static boolean restsOnIdentity(@Nullable Object value) {
        List<@Nullable Object> parts = new ArrayList<>(Collections.singletonList(value));
        for (int i = 0; i < Math.min(parts.size(), MOST_PARTS_SEEN); i++) {
            Object part = parts.get(i);
            if (part == null || Plain.of(part.getClass()) != null) {
                continue;
            }
            Stream<?> inner;
            if (part instanceof Object[] array) {
                inner = Arrays.stream(array);
            } else if (part instanceof Enum || !Classes.overrides(part.getClass(), "hashCode")) {
                return true;
            } else if (part instanceof Collection<?> elements) {
                inner = elements.stream();
            } else if (part instanceof Map<?, ?> map) {
                inner = map.entrySet().stream().flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()));
            } else if (part instanceof Optional<?> optional) {
                inner = optional.stream();
            } else {
                inner = Classes.openFields(part.getClass()).stream().map(field -> new Slot(field).get(part));
            }
            inner.limit(MOST_PARTS_SEEN).forEach(parts::add);
        }
        return false;
    }

    private static Optional<Found> find(Class<?> type) {
        if (Classes.isJdk(type) || !Classes.overrides(type, "hashCode")) {
            return Optional.empty();
        }
        List<Class<?>> owners = Classes.lineage(type);
        owners.removeIf(Classes::isJdk);
        List<Field> fields = owners.stream().flatMap(Classes::instanceFields).toList();
        // Few classes get as far as the reading of their code.
        if (fields.stream().noneMatch(field -> field.getType() == int.class)
                || fields.stream().allMatch(field -> field.getType().isPrimitive() || field.getType() == String.class)
                || (type.isRecord()
                        && fields.stream().noneMatch(field -> field.getName().startsWith("hash")))) {
            return Optional.empty();
        }
        List<Body> bodies =
                owners.stream().map(Bytecode::bodiesOf).flatMap(List::stream).toList();
        return bodies.stream()
                .filter(body -> body.method().equals("hashCode"))
                .findFirst()
                .flatMap(hashCode -> fields.stream()
                        .filter(field -> field.getType() == int.class)
                        .flatMap(field -> Stream.ofNullable(check(field, hashCode, bodies)))
                        .findFirst());
    }

    private static @Nullable Found check(Field field, Body hashCode, List<Body> bodies) {
        Predicate<Instruction> touches = instruction -> instruction.name().equals(field.getName());
        if (hashCode.assignments().anyMatch(touches)) {
            boolean zeroAtFirst = hashCode.assignments().allMatch(touches)
                    && bodies.stream().filter(Body::isConstructor).allMatch(body -> assignsOnlyZero(body, touches));
            return zeroAtFirst ? new Found(field, true, false) : null;
        }
        List<Instruction> code = hashCode.instructions();
        if (code.size() != 3 || code.get(1).opcode() != Opcode.GETFIELD || !touches.test(code.get(1))) {
            return null;
        }
        // The hash may come into a constructor as an argument.
        List<Instruction> calls = bodies.stream()
                .filter(body ->
                        body.assignments().anyMatch(touches) || field.getName().contains("ash"))
                .flatMap(body -> body.instructions().stream())
                .filter(instruction -> instruction.opcode() >= Opcode.INVOKEVIRTUAL)
                .toList();
        boolean hashes = calls.stream()
                .anyMatch(call -> HASHING.matcher(call.name()).matches()
                        && !call.owner().matches("java\\.lang\\.(String|Long|Double|Integer|Float|Boolean)"));
        boolean mayAvoid = calls.stream().anyMatch(call -> call.name().matches("ordinal|name"));
        return hashes ? new Found(field, false, mayAvoid) : null;
    }

    private static boolean assignsOnlyZero(Body body, Predicate<Instruction> touches) {
        List<Instruction> code = body.instructions();
        return IntStream.range(1, code.size())
                .filter(at -> code.get(at).opcode() == Opcode.PUTFIELD && touches.test(code.get(at)))
                .allMatch(at -> code.get(at - 1).opcode() == Opcode.ICONST_0);
    }
}
