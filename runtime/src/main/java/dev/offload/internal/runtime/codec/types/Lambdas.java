package dev.offload.internal.runtime.codec.types;

import dev.offload.internal.runtime.codec.bytes.Failure;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javassist.bytecode.BootstrapMethodsAttribute;
import javassist.bytecode.ClassFile;
import javassist.bytecode.ConstPool;

/** Finds out from a lambda where it was written. */
public final class Lambdas {
    private static final String INFIX = "$$Lambda";

    private Lambdas() {}

    public static boolean isLambda(Class<?> type) {
        return type.isHidden() && type.getName().contains(INFIX);
    }

    /** They are named arg$1, arg$2 and so on. */
    public static List<Field> capturedFields(Class<?> type) {
        return Classes.instanceFields(type)
                .sorted(Comparator.comparing((Field field) -> field.getName().length())
                        .thenComparing(Field::getName))
                .toList();
    }

    public static LambdaSite siteOf(Object lambda) throws Throwable {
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
            if (symbols.contains(site.targetName()) && symbols.contains(site.targetDescriptor())) {
                Object linked = (Object) site.link(owner).invokeExact();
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
