package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.types.Classes;
import dev.offload.internal.runtime.codec.types.Hooks;
import dev.offload.internal.runtime.codec.types.JdkAccess;
import dev.offload.internal.runtime.codec.types.Refusals;
import dev.offload.internal.runtime.codec.types.Slot;
import java.io.Externalizable;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which fields of a class are copied, and by which hooks. Thread-safe. */
public final class Layout {
    /**
     * One class of the lineage.
     *
     * @param fields by name, in the order in which they are written. One that only a hook knows of has no slot.
     */
    record Level(
            Class<?> owner,
            Map<String, @Nullable Slot> fields,
            @Nullable MethodHandle writeObject,
            @Nullable MethodHandle readObject) {}

    /** Like those of {@code Properties}, their hooks would refill the JDK's maps inside them, in another order, and cut their views off. */
    private static final Set<String> COPIED_WHOLE = Set.of(
            "com.google.common.collect.HashMultimap",
            "com.google.common.collect.ArrayListMultimap",
            "com.google.common.collect.HashMultiset");

    final Class<?> type;

    /** The base first. */
    final List<Level> levels = new ArrayList<>();

    /** The hash table of the JDK that the class extends, and that no level stands for. */
    final @Nullable Class<?> hashBase;

    /** Whether a serializable class writes itself, and so may set the fields of its plain bases too. */
    final boolean writesItself;

    /** A field that would have been copied, and holds an address. */
    @Nullable
    Field nativeAddress;

    private final @Nullable MethodHandle readResolve;
    private volatile @Nullable Constructor<?> constructor;

    Layout(Class<?> type) {
        this.type = type;
        hashBase = HashBases.of(type);
        readResolve = Hooks.inherited(type, "readResolve");
        List<Class<?>> owners = isExternal() ? new ArrayList<>() : Classes.lineage(type);
        owners.removeIf(owner -> (hashBase != null && owner.isAssignableFrom(hashBase))
                || (Properties.class.isAssignableFrom(type) && owner.isAssignableFrom(Hashtable.class)));
        writesItself = owners.stream()
                .anyMatch(owner -> Classes.isSerializable(owner)
                        && !Classes.isJdk(owner)
                        && hook(owner, "writeObject", ObjectOutputStream.class) != null);
        for (Class<?> owner : owners) {
            levels.add(0, levelOf(owner));
        }
    }

    static Failure changed() {
        return new Failure("the fields of its class have changed since it was serialized");
    }

    boolean isExternal() {
        return Externalizable.class.isAssignableFrom(type) && !type.isRecord();
    }

    boolean hasHooks() {
        return isExternal()
                || hashBase != null
                || levels.stream()
                        .anyMatch(level -> level.writeObject != null
                                || level.readObject != null
                                || level.fields.containsValue(null));
    }

    /** Fails at the sender for what would otherwise fail, or crash, at the receiver. */
    void check() throws ReflectiveOperationException {
        if (nativeAddress != null) {
            throw new Failure(
                    "its field " + nativeAddress.getName() + " holds a native address; " + Failure.CODEC_REMEDY);
        }
        if (isExternal()) {
            constructor();
        }
    }

    Object newInstance() throws ReflectiveOperationException {
        return constructor().newInstance();
    }

    @Nullable
    Object resolve(Object copy) throws Throwable {
        return readResolve == null ? copy : (Object) readResolve.invokeExact(copy);
    }

    /** Hooks count on the constructor that Java serialization runs. Otherwise none is run. */
    private Constructor<?> constructor() throws ReflectiveOperationException {
        Constructor<?> found = constructor;
        if (found == null) {
            boolean serial = Classes.isSerializable(type) && !type.isRecord() && (hasHooks() || Classes.isJdk(type));
            found = serial ? JdkAccess.serialConstructor(type) : null;
            if (found == null && isExternal()) {
                throw new Failure(
                        "Java serialization needs a public constructor without arguments in " + type.getName());
            }
            found = found == null ? JdkAccess.blankConstructor(type) : found;
            constructor = found;
        }
        return found;
    }

    private Level levelOf(Class<?> owner) {
        Map<String, @Nullable Slot> fields = new LinkedHashMap<>();
        if (owner == Properties.class || (COPIED_WHOLE.contains(type.getName()) && Classes.isSerializable(owner))) {
            Classes.instanceFields(owner).forEach(field -> fields.put(field.getName(), new Slot(field)));
            return new Level(owner, fields, null, null);
        }
        List<Field> declared =
                Classes.instanceFields(owner).sorted(Classes.FIELD_ORDER).toList();
        if (Classes.isSerializable(owner) && namesItsFields(owner)) {
            for (ObjectStreamField named : ObjectStreamClass.lookup(owner).getFields()) {
                fields.put(
                        named.getName(),
                        declared.stream()
                                .filter(field ->
                                        field.getName().equals(named.getName()) && field.getType() == named.getType())
                                .findFirst()
                                .map(Slot::new)
                                .orElse(null));
            }
        } else {
            for (Field field : copied(owner, declared)) {
                boolean optional = isTransient(field) || (writesItself && !Classes.isSerializable(owner));
                if (!Refusals.isNativeAddress(field, type)) {
                    fields.put(field.getName(), new Slot(field, optional));
                } else if (!optional) {
                    nativeAddress = field;
                }
            }
        }
        return new Level(
                owner,
                fields,
                hook(owner, "writeObject", ObjectOutputStream.class),
                hook(owner, "readObject", ObjectInputStream.class));
    }

    /** {@code transient} has a meaning only in a class that is written for Java serialization. */
    private List<Field> copied(Class<?> owner, List<Field> declared) {
        if (Classes.isJdk(owner) && !Classes.isSerializable(owner)) {
            return Refusals.isJdkData(owner) ? declared : List.of();
        }
        // Such a base has nothing but caches, which would lead to the state that the hook replaces.
        boolean onlyCaches = writesItself && declared.stream().allMatch(Layout::isTransient);
        return Classes.isSerializable(owner) || onlyCaches
                ? declared.stream().filter(field -> !isTransient(field)).toList()
                : declared;
    }

    private static @Nullable MethodHandle hook(Class<?> owner, String name, Class<?> stream) {
        return owner.isRecord() ? null : Hooks.declared(owner, name, stream);
    }

    private static boolean namesItsFields(Class<?> owner) {
        return !owner.isRecord() && declares(owner, "serialPersistentFields");
    }

    static boolean declares(Class<?> owner, String field) {
        return Arrays.stream(owner.getDeclaredFields())
                .anyMatch(each -> each.getName().equals(field));
    }

    private static boolean isTransient(Field field) {
        return Modifier.isTransient(field.getModifiers());
    }
}
