package dev.offload.internal.runtime.codec.types;

import java.io.Serializable;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the compiler passed to {@link LambdaMetafactory}, which can so be called again in another JVM. The compiler's own
 * {@code $deserializeLambda$} is not used, because it mixes up two references to one method.
 *
 * @param owner the class in which the lambda is written
 * @param factory the descriptor from the captured values to the interface
 * @param extras marker interfaces, and the descriptors of bridges
 */
public record LambdaSite(
        String owner,
        String factory,
        String method,
        String descriptor,
        int targetKind,
        String targetClass,
        String targetName,
        String targetDescriptor,
        String instantiated,
        List<String> extras) {
    /** By owner, because each linking defines a class that lives as long as the owner does. */
    private static final ClassValue<Map<LambdaSite, MethodHandle>> LINKED = new ClassValue<>() {
        @Override
        protected Map<LambdaSite, MethodHandle> computeValue(Class<?> owner) {
            return new ConcurrentHashMap<>();
        }
    };

    /** Stored format: these words in this order, with a line break between them. */
    public String text() {
        Stream<String> fixed = Stream.of(
                owner,
                factory,
                method,
                descriptor,
                Integer.toString(targetKind),
                targetClass,
                targetName,
                targetDescriptor,
                instantiated);
        return Stream.concat(fixed, extras.stream()).collect(Collectors.joining("\n"));
    }

    public static LambdaSite parse(String text) {
        String[] words = text.split("\n", -1);
        List<String> extras = List.of(words).subList(9, words.length);
        return new LambdaSite(
                words[0],
                words[1],
                words[2],
                words[3],
                Integer.parseInt(words[4]),
                words[5],
                words[6],
                words[7],
                words[8],
                extras);
    }

    /** Returns what makes such a lambda, with nothing captured yet. */
    public MethodHandle link(Class<?> ownerClass) throws ReflectiveOperationException, LambdaConversionException {
        Map<LambdaSite, MethodHandle> linked = LINKED.get(ownerClass);
        MethodHandle known = linked.get(this);
        if (known != null) {
            return known;
        }
        ClassLoader loader = ownerClass.getClassLoader();
        MethodHandles.Lookup lookup = JdkAccess.lookupIn(ownerClass);
        MethodType factoryType = MethodType.fromMethodDescriptorString(factory, loader);
        List<Object> markers = new ArrayList<>();
        List<Object> bridges = new ArrayList<>();
        for (String extra : extras) {
            if (extra.startsWith("(")) {
                bridges.add(MethodType.fromMethodDescriptorString(extra, loader));
            } else {
                markers.add(Class.forName(extra, false, loader));
            }
        }
        boolean serializable = markers.remove(Serializable.class)
                || Classes.isSerializable(factoryType.returnType())
                || markers.stream().anyMatch(marker -> Classes.isSerializable((Class<?>) marker));
        MethodType instantiatedType = MethodType.fromMethodDescriptorString(instantiated, loader);
        List<Object> arguments = new ArrayList<>(List.of(
                MethodType.fromMethodDescriptorString(descriptor, loader),
                target(lookup, factoryType.appendParameterTypes(instantiatedType.parameterList())),
                instantiatedType,
                LambdaMetafactory.FLAG_MARKERS
                        | LambdaMetafactory.FLAG_BRIDGES
                        | (serializable ? LambdaMetafactory.FLAG_SERIALIZABLE : 0)));
        for (List<Object> list : List.of(markers, bridges)) {
            arguments.add(list.size());
            arguments.addAll(list);
        }
        Object[] blanks = factoryType.parameterList().stream()
                .map(type -> Array.get(Array.newInstance(type, 1), 0))
                .toArray();
        MethodHandle capturing = LambdaMetafactory.altMetafactory(lookup, method, factoryType, arguments.toArray())
                .getTarget();
        MethodHandle made = MethodHandles.insertArguments(capturing, 0, blanks).asType(MethodType.genericMethodType(0));
        return Objects.requireNonNullElse(linked.putIfAbsent(this, made), made);
    }

    private MethodHandle target(MethodHandles.Lookup lookup, MethodType called) throws ReflectiveOperationException {
        ClassLoader loader = lookup.lookupClass().getClassLoader();
        Class<?> type = Class.forName(targetClass, false, loader);
        MethodType signature = MethodType.fromMethodDescriptorString(targetDescriptor, loader);
        try {
            return switch (targetKind) {
                case MethodHandleInfo.REF_invokeStatic -> lookup.findStatic(type, targetName, signature);
                case MethodHandleInfo.REF_newInvokeSpecial -> lookup.findConstructor(type, signature);
                case MethodHandleInfo.REF_invokeSpecial ->
                    lookup.findSpecial(type, targetName, signature, lookup.lookupClass());
                default -> lookup.findVirtual(type, targetName, signature);
            };
        } catch (IllegalAccessException declaredInAHiddenBase) {
            return lookup.findVirtual(called.parameterType(0), targetName, signature);
        }
    }
}
