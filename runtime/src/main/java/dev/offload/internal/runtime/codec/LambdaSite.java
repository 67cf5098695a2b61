package dev.offload.internal.runtime.codec;

import java.io.Serializable;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javassist.bytecode.BootstrapMethodsAttribute;
import javassist.bytecode.ClassFile;
import javassist.bytecode.ConstPool;

/**
 * What the compiler passed to {@link LambdaMetafactory}, which can so be called again in another JVM. The compiler's own
 * {@code $deserializeLambda$} is not used, because it mixes up two references to one method.
 *
 * @param owner the class in which the lambda is written
 * @param factory the descriptor from the captured values to the interface
 * @param extras marker interfaces, and the descriptors of bridges
 */
record LambdaSite(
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
    /** The handle takes the captured values in an array. */
    record Factory(Class<?> type, int captured, MethodHandle handle) {}

    private static final String INFIX = "$$Lambda";

    /** By owner, because each linking defines a class that lives as long as the owner does. */
    private static final ClassValue<Map<LambdaSite, Factory>> LINKED = new ClassValue<>() {
        @Override
        protected Map<LambdaSite, Factory> computeValue(Class<?> owner) {
            return new ConcurrentHashMap<>();
        }
    };

    static boolean isLambda(Class<?> type) {
        return type.isHidden() && type.getName().contains(INFIX);
    }

    /** They are named arg$1, arg$2 and so on. */
    static List<Field> capturedFields(Class<?> type) {
        return Classes.instanceFields(type)
                .sorted(Comparator.comparing((Field field) -> field.getName().length())
                        .thenComparing(Field::getName))
                .toList();
    }

    /** Stored format: these words in this order, with a line break between them. */
    String text() {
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

    static LambdaSite parse(String text) {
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

    static LambdaSite of(Object lambda) throws Throwable {
        Class<?> type = lambda.getClass();
        MethodHandle replace = Hooks.inherited(type, "writeReplace");
        if (replace != null && (Object) replace.invokeExact(lambda) instanceof SerializedLambda serial) {
            return new LambdaSite(
                    serial.getCapturingClass().replace('/', '.'),
                    factoryOf(type),
                    serial.getFunctionalInterfaceMethodName(),
                    serial.getFunctionalInterfaceMethodSignature(),
                    serial.getImplMethodKind(),
                    serial.getImplClass().replace('/', '.'),
                    serial.getImplMethodName(),
                    serial.getImplMethodSignature(),
                    serial.getInstantiatedMethodType(),
                    extrasOf(
                            type,
                            serial.getFunctionalInterfaceMethodName(),
                            serial.getFunctionalInterfaceMethodSignature()));
        }
        return find(type);
    }

    Factory link(Class<?> ownerClass) throws ReflectiveOperationException, java.lang.invoke.LambdaConversionException {
        Map<LambdaSite, Factory> linked = LINKED.get(ownerClass);
        Factory known = linked.get(this);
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
                || Layout.isSerializable(factoryType.returnType())
                || markers.stream().anyMatch(marker -> Layout.isSerializable((Class<?>) marker));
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
        int captured = factoryType.parameterCount();
        Factory made = new Factory(
                factoryType.returnType(),
                captured,
                LambdaMetafactory.altMetafactory(lookup, method, factoryType, arguments.toArray())
                        .getTarget()
                        .asType(factoryType.generic())
                        .asSpreader(Object[].class, captured));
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

    /**
     * A lambda that is not serializable does not say what it calls. Of the sites in its owner's class file, its own is
     * the one that links to a class with the same symbols.
     */
    private static LambdaSite find(Class<?> type) throws Throwable {
        String ownerName = type.getName().substring(0, type.getName().lastIndexOf(INFIX));
        Class<?> owner = Class.forName(ownerName, false, type.getClassLoader());
        List<String> symbols = symbolsOf(type);
        for (LambdaSite site :
                Bytecode.fileOf(owner).map(file -> sitesLike(type, file)).orElse(List.of())) {
            if (symbols.contains(site.targetName) && symbols.contains(site.targetDescriptor)) {
                Object[] blanks = capturedFields(type).stream()
                        .map(field -> Array.get(Array.newInstance(field.getType(), 1), 0))
                        .toArray();
                Object linked = (Object) site.link(owner).handle.invokeExact(blanks);
                if (symbolsOf(linked.getClass()).equals(symbols)) {
                    return site;
                }
            }
        }
        throw new Failure(
                "its code cannot be found; cast it as in (Runnable & Serializable), or " + Failure.CODEC_REMEDY);
    }

    private static List<LambdaSite> sitesLike(Class<?> type, ClassFile file) {
        List<LambdaSite> sites = new ArrayList<>();
        ConstPool pool = file.getConstPool();
        String factory = factoryOf(type);
        for (int index = 1; index < pool.getSize(); index++) {
            if (pool.getTag(index) != ConstPool.CONST_InvokeDynamic
                    || !pool.getInvokeDynamicType(index).equals(factory)) {
                continue;
            }
            var bootstrap = ((BootstrapMethodsAttribute) file.getAttribute(BootstrapMethodsAttribute.tag))
                    .getMethods()[pool.getInvokeDynamicBootstrap(index)];
            int bootstrapClass = pool.getMemberClass(pool.getMethodHandleIndex(bootstrap.methodRef));
            if (!pool.getClassInfo(bootstrapClass).equals(LambdaMetafactory.class.getName())) {
                continue;
            }
            String method = pool.getUtf8Info(pool.getNameAndTypeName(pool.getInvokeDynamicNameAndType(index)));
            String descriptor = pool.getUtf8Info(pool.getMethodTypeInfo(bootstrap.arguments[0]));
            int target = pool.getMethodHandleIndex(bootstrap.arguments[1]);
            sites.add(new LambdaSite(
                    file.getName(),
                    factory,
                    method,
                    descriptor,
                    pool.getMethodHandleKind(bootstrap.arguments[1]),
                    pool.getClassInfo(pool.getMemberClass(target)),
                    pool.getUtf8Info(pool.getNameAndTypeName(pool.getMemberNameAndType(target))),
                    pool.getUtf8Info(pool.getNameAndTypeDescriptor(pool.getMemberNameAndType(target))),
                    pool.getUtf8Info(pool.getMethodTypeInfo(bootstrap.arguments[2])),
                    extrasOf(type, method, descriptor)));
        }
        return sites;
    }

    /** Without the class's own name, and the field in which an archived class keeps its instance. */
    private static List<String> symbolsOf(Class<?> type) throws Throwable {
        return JdkAccess.symbolsOf(type).stream()
                .filter(symbol -> !symbol.contains(INFIX) && !symbol.matches("LAMBDA_INSTANCE\\$|<clinit>"))
                .sorted()
                .toList();
    }

    private static String factoryOf(Class<?> type) {
        return MethodType.methodType(
                        type.getInterfaces()[0],
                        capturedFields(type).stream().map(Field::getType).toArray(Class<?>[]::new))
                .toMethodDescriptorString();
    }

    private static List<String> extrasOf(Class<?> type, String method, String descriptor) {
        Stream<String> bridges = Arrays.stream(type.getDeclaredMethods())
                .filter(each -> each.getName().equals(method))
                .map(each -> MethodType.methodType(each.getReturnType(), each.getParameterTypes())
                        .toMethodDescriptorString())
                .filter(each -> !each.equals(descriptor))
                .sorted();
        return Stream.concat(Arrays.stream(type.getInterfaces()).skip(1).map(Class::getName), bridges)
                .toList();
    }
}
