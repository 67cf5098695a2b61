package dev.offload.internal.runtime.executor;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javassist.bytecode.BadBytecode;
import javassist.bytecode.BootstrapMethodsAttribute;
import javassist.bytecode.ClassFile;
import javassist.bytecode.CodeAttribute;
import javassist.bytecode.CodeIterator;
import javassist.bytecode.ConstPool;
import javassist.bytecode.ExceptionTable;
import javassist.bytecode.MethodInfo;
import javassist.bytecode.Opcode;

/**
 * What the class files say of lambdas and anonymous classes. The compiler numbers them, so after an edit the same name
 * may stand for other code, and only the code itself tells them apart.
 */
final class UnnamedCode {
    private static final Pattern NUMBERED_CLASS = Pattern.compile(".*\\$\\d.*");
    private static final String LAMBDA_PREFIX = "lambda$";

    private final HashStream64 hash = Hashing.xxh3_64().hashStream();
    private final Set<String> visited = new HashSet<>();
    private final Class<?> neighbour;

    private UnnamedCode(Class<?> neighbour) {
        this.neighbour = neighbour;
    }

    /** Whether this is the name of a lambda's body, and not of a method that a method reference names. */
    static boolean isLambda(String method) {
        return method.contains(LAMBDA_PREFIX);
    }

    /** A hash of a lambda's body and the unnamed code inside it. Neither its lines nor the rest of its class count. */
    static long digestOfLambda(Class<?> neighbour, String owner, String method) {
        UnnamedCode code = new UnnamedCode(neighbour);
        code.addMethods(owner, method::equals);
        return code.hash.getAsLong();
    }

    /** The same for an anonymous or local class. Empty for any other. */
    static OptionalLong digestOfClass(Class<?> type) {
        if (!NUMBERED_CLASS.matcher(type.getName()).matches()) {
            return OptionalLong.empty();
        }
        UnnamedCode code = new UnnamedCode(type);
        code.addClass(type.getName());
        return OptionalLong.of(code.hash.getAsLong());
    }

    /** The line of a lambda's first statement, if its class was compiled with lines. */
    static Optional<Integer> lineOf(Class<?> neighbour, String owner, String method) {
        return read(neighbour, owner)
                .map(file -> file.getMethod(method))
                .map(body -> body.getLineNumber(0))
                .filter(line -> line > 0);
    }

    /** Empty for a class that was made in memory, which no later build can be mistaken for. */
    private static Optional<ClassFile> read(Class<?> neighbour, String className) {
        try (InputStream bytes = neighbour.getResourceAsStream("/" + className.replace('.', '/') + ".class")) {
            return bytes == null
                    ? Optional.empty()
                    : Optional.of(new ClassFile(new DataInputStream(new BufferedInputStream(bytes))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void addClass(String name) {
        hash.putString(name);
        if (name.startsWith(neighbour.getNestHost().getName() + "$")
                && NUMBERED_CLASS.matcher(name).matches()) {
            addMethods(name, any -> true);
        }
    }

    private void addMethods(String className, Predicate<String> wanted) {
        read(neighbour, className).ifPresent(file -> {
            for (MethodInfo method : file.getMethods()) {
                CodeAttribute code = method.getCodeAttribute();
                if (code != null && wanted.test(method.getName()) && visited.add(className + " " + method)) {
                    hash.putString(method.toString());
                    addInstructions(file, code.iterator());
                    addHandlers(file, code.getExceptionTable());
                }
            }
        });
    }

    private void addInstructions(ClassFile file, CodeIterator code) {
        while (code.hasNext()) {
            int at = next(code);
            int opcode = code.byteAt(at);
            int indexBytes = opcode == Opcode.LDC ? 1 : namesAConstant(opcode) ? 2 : 0;
            hash.putInt(opcode);
            if (indexBytes > 0) {
                addConstant(file, indexBytes == 1 ? code.byteAt(at + 1) : code.u16bitAt(at + 1));
            }
            for (int operand = at + 1 + indexBytes; operand < code.lookAhead(); operand++) {
                hash.putInt(code.byteAt(operand));
            }
        }
    }

    private static int next(CodeIterator code) {
        try {
            return code.next();
        } catch (BadBytecode e) {
            throw new IllegalStateException("the JVM has accepted this code", e);
        }
    }

    private static boolean namesAConstant(int opcode) {
        return switch (opcode) {
            case Opcode.LDC_W,
                    Opcode.LDC2_W,
                    Opcode.ANEWARRAY,
                    Opcode.CHECKCAST,
                    Opcode.INSTANCEOF,
                    Opcode.MULTIANEWARRAY -> true;
            default -> opcode >= Opcode.GETSTATIC && opcode <= Opcode.NEW;
        };
    }

    private void addHandlers(ClassFile file, ExceptionTable table) {
        for (int i = 0; i < table.size(); i++) {
            hash.putInt(table.startPc(i)).putInt(table.endPc(i)).putInt(table.handlerPc(i));
            if (table.catchType(i) != 0) {
                addConstant(file, table.catchType(i));
            }
        }
    }

    /** By its value, because its index changes with any edit to the class. */
    private void addConstant(ClassFile file, int index) {
        ConstPool pool = file.getConstPool();
        switch (pool.getTag(index)) {
            case ConstPool.CONST_Class -> addClass(pool.getClassInfo(index));
            case ConstPool.CONST_Fieldref, ConstPool.CONST_Methodref, ConstPool.CONST_InterfaceMethodref -> {
                String owner = pool.getClassInfo(pool.getMemberClass(index));
                String name = addNameAndType(pool, pool.getMemberNameAndType(index));
                addClass(owner);
                if (isLambda(name)) {
                    addMethods(owner, name::equals);
                }
            }
            case ConstPool.CONST_MethodHandle -> addConstant(file, pool.getMethodHandleIndex(index));
            case ConstPool.CONST_MethodType -> hash.putString(pool.getUtf8Info(pool.getMethodTypeInfo(index)));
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
        var method =
                ((BootstrapMethodsAttribute) file.getAttribute(BootstrapMethodsAttribute.tag)).getMethods()[bootstrap];
        addConstant(file, method.methodRef);
        for (int argument : method.arguments) {
            addConstant(file, argument);
        }
    }

    /** Returns the name. */
    private String addNameAndType(ConstPool pool, int index) {
        String name = pool.getUtf8Info(pool.getNameAndTypeName(index));
        hash.putString(name).putString(pool.getUtf8Info(pool.getNameAndTypeDescriptor(index)));
        return name;
    }
}
