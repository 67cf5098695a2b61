package dev.offload.internal.runtime.code.classfile;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javassist.bytecode.ClassFile;
import javassist.bytecode.CodeAttribute;
import javassist.bytecode.ConstPool;
import javassist.bytecode.ExceptionTable;
import javassist.bytecode.MethodInfo;
import org.jspecify.annotations.Nullable;

/** Hashes methods with the lambdas and the anonymous and local classes in them. The hashes are stored. */
public abstract class CodeHash {
    static final Pattern NUMBERED_CLASS = Pattern.compile(".*\\$\\d.*");
    public static final String LAMBDA_PREFIX = "lambda$";

    public final HashStream64 hash = Hashing.xxh3_64().hashStream();
    public final Class<?> neighbour;
    private final Set<String> visited = new HashSet<>();

    public CodeHash(Class<?> neighbour) {
        this.neighbour = neighbour;
    }

    public abstract @Nullable ClassFile read(String className);

    /** Adds a name or a descriptor. */
    public abstract void addName(String name);

    public abstract void addClass(String name);

    public abstract void addCode(ClassFile file, CodeAttribute code);

    public final boolean isUnnamed(String className) {
        return className.startsWith(neighbour.getNestHost().getName() + "$")
                && NUMBERED_CLASS.matcher(className).matches();
    }

    public final void addMethods(String className, Predicate<MethodInfo> wanted) {
        ClassFile file = read(className);
        if (file == null) {
            return;
        }
        for (MethodInfo method : file.getMethods()) {
            CodeAttribute code = method.getCodeAttribute();
            if (code != null && wanted.test(method) && visited.add(className + " " + method)) {
                addName(method.toString());
                addCode(file, code);
            }
        }
    }

    public final void addCatchType(ClassFile file, ExceptionTable table, int index) {
        if (table.catchType(index) != 0) {
            addConstant(file, table.catchType(index));
        }
    }

    /** By its value, because its index changes with any edit to the class. */
    public final void addConstant(ClassFile file, int index) {
        ConstPool pool = file.getConstPool();
        switch (pool.getTag(index)) {
            case ConstPool.CONST_Class -> addClass(pool.getClassInfo(index));
            case ConstPool.CONST_Fieldref, ConstPool.CONST_Methodref, ConstPool.CONST_InterfaceMethodref -> {
                String owner = pool.getClassInfo(pool.getMemberClass(index));
                String name = addNameAndType(pool, pool.getMemberNameAndType(index));
                addClass(owner);
                if (name.contains(LAMBDA_PREFIX)) {
                    addMethods(owner, method -> method.getName().equals(name));
                }
            }
            case ConstPool.CONST_MethodHandle -> addConstant(file, pool.getMethodHandleIndex(index));
            case ConstPool.CONST_MethodType -> addName(pool.getUtf8Info(pool.getMethodTypeInfo(index)));
            case ConstPool.CONST_InvokeDynamic ->
                addDynamic(file, pool.getInvokeDynamicBootstrap(index), pool.getInvokeDynamicNameAndType(index));
            case ConstPool.CONST_Dynamic ->
                addDynamic(file, pool.getDynamicBootstrap(index), pool.getDynamicNameAndType(index));
            default -> hash.putInt(pool.getTag(index)).putString(String.valueOf(pool.getLdcValue(index)));
        }
    }

    /** Inner lambdas, and the texts of a string concatenation, are arguments of a bootstrap method. */
    private void addDynamic(ClassFile file, int bootstrap, int nameAndType) {
        addNameAndType(file.getConstPool(), nameAndType);
        var method = Instructions.bootstrapOf(file, bootstrap);
        addConstant(file, method.methodRef);
        for (int argument : method.arguments) {
            addConstant(file, argument);
        }
    }

    /** Returns the name. */
    private String addNameAndType(ConstPool pool, int index) {
        String name = pool.getUtf8Info(pool.getNameAndTypeName(index));
        addName(name);
        addName(pool.getUtf8Info(pool.getNameAndTypeDescriptor(index)));
        return name;
    }
}
