package dev.offload.internal.runtime.codec.types;

import dev.offload.internal.runtime.codec.bytes.Failure;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javassist.bytecode.BadBytecode;
import javassist.bytecode.ClassFile;
import javassist.bytecode.CodeAttribute;
import javassist.bytecode.CodeIterator;
import javassist.bytecode.ConstPool;
import javassist.bytecode.MethodInfo;
import javassist.bytecode.Opcode;

/** Reads the code of classes, for what reflection cannot tell. */
public final class Bytecode {
    /** The owner and the name are those of the field or method that it uses, or else empty. */
    public record Instruction(int opcode, String owner, String name) {
        public boolean uses(Field field) {
            return name.equals(field.getName())
                    && owner.equals(field.getDeclaringClass().getName());
        }
    }

    public record Body(String method, List<Instruction> instructions) {
        public boolean isConstructor() {
            return method.equals(MethodInfo.nameInit);
        }

        public Stream<Instruction> assignments() {
            return instructions.stream().filter(instruction -> instruction.opcode == Opcode.PUTFIELD);
        }
    }

    private Bytecode() {}

    /** Empty for a class that was made in memory. */
    static Optional<ClassFile> fileOf(Class<?> type) {
        try (InputStream bytes = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return bytes == null
                    ? Optional.empty()
                    : Optional.of(new ClassFile(new DataInputStream(new BufferedInputStream(bytes))));
        } catch (IOException e) {
            throw Failure.of(e);
        }
    }

    public static List<Body> bodiesOf(Class<?> type) {
        List<Body> bodies = new ArrayList<>();
        for (MethodInfo method : fileOf(type).map(ClassFile::getMethods).orElse(List.of())) {
            CodeAttribute code = method.getCodeAttribute();
            if (code != null) {
                bodies.add(new Body(method.getName(), instructionsOf(code.iterator(), method.getConstPool())));
            }
        }
        return bodies;
    }

    private static List<Instruction> instructionsOf(CodeIterator code, ConstPool pool) {
        List<Instruction> instructions = new ArrayList<>();
        try {
            while (code.hasNext()) {
                int at = code.next();
                int opcode = code.byteAt(at);
                if (opcode >= Opcode.GETSTATIC && opcode <= Opcode.INVOKEINTERFACE) {
                    int member = code.u16bitAt(at + 1);
                    instructions.add(new Instruction(
                            opcode,
                            pool.getClassInfo(pool.getMemberClass(member)),
                            pool.getUtf8Info(pool.getNameAndTypeName(pool.getMemberNameAndType(member)))));
                } else {
                    instructions.add(new Instruction(opcode, "", ""));
                }
            }
        } catch (BadBytecode e) {
            throw Failure.of(e);
        }
        return instructions;
    }
}
