package dev.offload.internal.runtime.code;

import dev.offload.internal.input.ConstantInput;
import dev.offload.internal.input.ListInput;
import dev.offload.internal.runtime.code.classfile.CallSite;
import dev.offload.internal.runtime.code.classfile.ClassCode;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The objects near the top of a call's arguments, whose classes decide what code the task runs. */
final class ArgumentObjects {
    /** An object, with the {@linkplain Flow holder} that has it. An element of a container has none. */
    record Found(
            Object value, @Nullable String holder, @Nullable Found parent) {}

    /** One object of each class that is not the platform's. */
    final Map<Class<?>, Object> samples = new HashMap<>(4);

    final List<Found> generatorsAndAtomics = new ArrayList<>(0);

    /** Whether there is a lambda whose code is not known, such as one of the JDK's that wraps another. */
    boolean hasUnknownLambda;

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
    private final List<Found> found = new ArrayList<>();
    private int room;

    ArgumentObjects(@Nullable Object[] arguments, int mostObjects) {
        room = mostObjects + arguments.length;
        for (int i = 0; i < arguments.length; i++) {
            Object argument = arguments[i] instanceof ConstantInput<?> lifted ? lifted.value() : arguments[i];
            add(argument, Entry.argument(i), null);
        }
        for (int i = 0; i < found.size() && room > 0; i++) {
            open(found.get(i));
        }
    }

    static boolean arePlain(@Nullable Object[] arguments) {
        for (Object argument : arguments) {
            if (argument != null && !ObjectShape.of(argument).isPlain) {
                return false;
            }
        }
        return true;
    }

    /** Adds their classes, and the bodies of the lambdas. */
    Reach addTo(Reach reach) {
        for (Object sample : samples.values()) {
            CallSite lambda = ObjectShape.of(sample).callOf(sample);
            if (lambda != null) {
                reach.add(lambda);
            } else if (!sample.getClass().isHidden()) {
                reach.addObjectOf(ClassCode.of(sample.getClass()));
            }
        }
        return reach;
    }

    private void add(@Nullable Object value, @Nullable String holder, @Nullable Found parent) {
        room--;
        ObjectShape shape = value == null ? null : ObjectShape.of(value);
        if (value == null || shape == null || shape.isPlain) {
            return;
        }
        hasUnknownLambda |= value.getClass().isHidden() && (shape.isPlatform || shape.callOf(value) == null);
        if (!shape.isPlatform) {
            samples.putIfAbsent(value.getClass(), value);
        }
        if (shape.isGenerator || shape.isAtomic) {
            generatorsAndAtomics.add(new Found(value, holder, parent));
        } else if (!(value instanceof Enum) && seen.add(value)) {
            found.add(new Found(value, holder, parent));
        }
    }

    private void open(Found object) {
        ObjectShape shape = ObjectShape.of(object.value());
        for (ObjectShape.Member member : shape.members) {
            if (!member.field().getType().isPrimitive()
                    && !Modifier.isTransient(member.field().getModifiers())) {
                add(ObjectShape.read(member.field(), object.value()), member.holder(), object);
            }
        }
        if (shape.isPlatform && object.value() instanceof Map<?, ?> map) {
            addElements(map.values(), object);
            addElements(map.keySet(), object);
        } else if (shape.isPlatform) {
            addElements(elementsOf(object.value()), object);
        }
    }

    private void addElements(Collection<?> elements, Found container) {
        for (var each = elements.iterator(); room > 0 && each.hasNext(); ) {
            add(each.next(), null, container);
        }
    }

    private static Collection<?> elementsOf(Object value) {
        if (value instanceof Object[] array) {
            return Arrays.asList(array);
        } else if (value instanceof Optional<?> optional) {
            return Collections.singleton(optional.orElse(null));
        } else if (value instanceof ConstantInput<?> lifted) {
            return Collections.singleton(lifted.value());
        } else if (value instanceof ListInput<?> list) {
            return list.items();
        }
        return value instanceof Collection<?> collection ? collection : List.of();
    }
}
