package dev.offload.internal.runtime.code;

import dev.offload.internal.runtime.code.classfile.CallSite;
import dev.offload.internal.runtime.code.classfile.ClassCode;
import dev.offload.internal.runtime.code.classfile.Flow;
import dev.offload.internal.runtime.code.classfile.PlatformCalls;
import dev.offload.internal.runtime.codec.types.LambdaTarget;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** What reflection says of the objects of one class. Safe for many threads. */
final class ObjectShape {
    /** The interfaces of the JDK, Commons Math and Commons RNG. */
    private static final Set<String> GENERATORS = Set.of("RandomGenerator", "UniformRandomProvider");

    private static final ClassValue<ObjectShape> KNOWN = new ClassValue<>() {
        @Override
        protected ObjectShape computeValue(Class<?> type) {
            return new ObjectShape(type);
        }
    };

    /** An instance field that can be read, with the name of its {@linkplain Flow holder}. */
    record Member(Field field, String holder) {}

    final boolean isPlatform;
    /** Whether it is a generator of which two copies draw the same numbers. */
    final boolean isGenerator;

    final boolean isAtomic;
    /** Whether it is a text, a number or an array of primitives. */
    final boolean isPlain;

    final List<Member> members = new ArrayList<>();
    private volatile @Nullable CallSite lambdaCall;
    private volatile boolean hasLooked;

    private ObjectShape(Class<?> type) {
        ClassCode code = ClassCode.of(type);
        isPlatform = code.isPlatform;
        isPlain = type.isArray()
                ? type.getComponentType().isPrimitive()
                : isPlatform && !type.isHidden() && PlatformCalls.isImmutable(type.descriptorString());
        isAtomic = type.getPackageName().equals("java.util.concurrent.atomic") && !type.isArray();
        isGenerator = !isPlain && isGenerator(code);
        for (Class<?> owner = type; !ClassCode.of(owner).isPlatform; owner = owner.getSuperclass()) {
            addMembersOf(owner);
        }
    }

    static ObjectShape of(Object value) {
        return KNOWN.get(value.getClass());
    }

    static @Nullable Object read(Field field, @Nullable Object object) {
        try {
            return field.get(object);
        } catch (IllegalAccessException e) {
            throw new LinkageError("the field was made accessible", e);
        }
    }

    /** Null unless the object is a lambda whose code can be found. */
    @Nullable
    CallSite callOf(Object lambda) {
        if (!hasLooked && lambda.getClass().isHidden()) {
            LambdaTarget target = LambdaTarget.of(lambda);
            lambdaCall = target == null ? null : Entry.callOf(lambda.getClass(), target, members.size());
            hasLooked = true;
        }
        return lambdaCall;
    }

    private void addMembersOf(Class<?> owner) {
        try {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                    members.add(new Member(field, Flow.field(owner, field.getName())));
                }
            }
        } catch (LinkageError typeOfAFieldIsMissing) {
            // Then the codec cannot read them either.
        }
        members.sort(Comparator.comparing(Member::holder));
    }

    private static boolean isGenerator(ClassCode code) {
        if (SecureRandom.class.isAssignableFrom(code.type) || code.type.equals(ThreadLocalRandom.class)) {
            return false;
        }
        for (ClassCode above : code.supertypes()) {
            if (above.type.isInterface() && GENERATORS.contains(above.type.getSimpleName())) {
                return true;
            }
        }
        return false;
    }
}
