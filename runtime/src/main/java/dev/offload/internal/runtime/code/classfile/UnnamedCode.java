package dev.offload.internal.runtime.code.classfile;

import java.util.Optional;
import java.util.OptionalLong;
import javassist.bytecode.ClassFile;
import javassist.bytecode.CodeAttribute;
import javassist.bytecode.CodeIterator;
import javassist.bytecode.ExceptionTable;
import javassist.bytecode.Opcode;
import org.jspecify.annotations.Nullable;

/**
 * What the class files say of lambdas and anonymous classes. The compiler numbers them, so after an edit the same name
 * may stand for other code, and only the code itself tells them apart. The digests are in stored keys.
 */
public final class UnnamedCode extends CodeHash {
    private UnnamedCode(Class<?> neighbour) {
        super(neighbour);
    }

    /** Whether this is the name of a lambda's body, and not of a method that a method reference names. */
    public static boolean isLambda(String method) {
        return method.contains(LAMBDA_PREFIX);
    }

    /** A hash of a lambda's body and the unnamed code inside it. Neither its lines nor the rest of its class count. */
    public static long digestOfLambda(Class<?> neighbour, String owner, String method) {
        UnnamedCode code = new UnnamedCode(neighbour);
        code.addMethods(owner, candidate -> candidate.getName().equals(method));
        return code.hash.getAsLong();
    }

    /** The same for an anonymous or local class. Empty for any other. */
    public static OptionalLong digestOfClass(Class<?> type) {
        if (!NUMBERED_CLASS.matcher(type.getName()).matches()) {
            return OptionalLong.empty();
        }
        UnnamedCode code = new UnnamedCode(type);
        code.addClass(type.getName());
        return OptionalLong.of(code.hash.getAsLong());
    }

    /** The line of a lambda's first statement, if its class was compiled with lines. */
    public static Optional<Integer> lineOf(Class<?> neighbour, String owner, String method) {
        return Optional.ofNullable(ClassCode.read(neighbour, owner))
                .map(file -> file.getMethod(method))
                .map(body -> body.getLineNumber(0))
                .filter(line -> line > 0);
    }

    /** Null for a class that was made in memory, which no later build can be mistaken for. */
    @Override
    @Nullable
    public ClassFile read(String className) {
        return ClassCode.read(neighbour, className);
    }

    @Override
    public void addName(String name) {
        hash.putString(name);
    }

    @Override
    public void addClass(String name) {
        addName(name);
        if (isUnnamed(name)) {
            addMethods(name, any -> true);
        }
    }

    @Override
    public void addCode(ClassFile file, CodeAttribute body) {
        for (CodeIterator code = body.iterator(); code.hasNext(); ) {
            int at = Instructions.next(code);
            int constant = Instructions.constantAt(code, at);
            int indexBytes = constant == 0 ? 0 : code.byteAt(at) == Opcode.LDC ? 1 : 2;
            hash.putInt(code.byteAt(at));
            if (constant != 0) {
                addConstant(file, constant);
            }
            for (int operand = at + 1 + indexBytes; operand < code.lookAhead(); operand++) {
                hash.putInt(code.byteAt(operand));
            }
        }
        ExceptionTable table = body.getExceptionTable();
        for (int i = 0; i < table.size(); i++) {
            hash.putInt(table.startPc(i)).putInt(table.endPc(i)).putInt(table.handlerPc(i));
            addCatchType(file, table, i);
        }
    }
}
