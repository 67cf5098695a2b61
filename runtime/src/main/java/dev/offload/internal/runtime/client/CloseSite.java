package dev.offload.internal.runtime.client;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import javassist.bytecode.BadBytecode;
import javassist.bytecode.ClassFile;
import javassist.bytecode.CodeIterator;
import javassist.bytecode.MethodInfo;
import javassist.bytecode.Opcode;

/**
 * Tells whether {@code close()} was called because an exception is leaving a {@code try} block. Java does not say, but
 * compilers give that path a call of its own, which is followed by a rethrow.
 */
final class CloseSite {
    private CloseSite() {}

    /** Looks through wrappers whose own {@code close()} closes the runtime. */
    static boolean isUnwinding() {
        List<StackFrame> frames = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(stack -> stack.dropWhile(frame -> !isClose(frame)).toList());
        for (int i = 1; i < frames.size() && isClose(frames.get(i - 1)); i++) {
            if (rethrowsNext(frames.get(i))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isClose(StackFrame frame) {
        return frame.getMethodName().equals("close");
    }

    private static boolean rethrowsNext(StackFrame frame) {
        String resource = "/" + frame.getClassName().replace('.', '/') + ".class";
        try (InputStream bytes = frame.getDeclaringClass().getResourceAsStream(resource)) {
            if (bytes == null || frame.isNativeMethod()) {
                return false;
            }
            for (MethodInfo method : new ClassFile(new DataInputStream(bytes)).getMethods()) {
                if (method.getName().equals(frame.getMethodName())
                        && method.getDescriptor().equals(frame.getDescriptor())) {
                    return rethrowsAfter(method.getCodeAttribute().iterator(), frame.getByteCodeIndex());
                }
            }
            return false;
        } catch (IOException | BadBytecode | IndexOutOfBoundsException e) {
            // An agent has changed the class. Waiting for the tasks is the answer that loses nothing.
            return false;
        }
    }

    private static boolean rethrowsAfter(CodeIterator code, int callAt) throws BadBytecode {
        code.move(callAt);
        code.next();
        int at = code.next();
        if (code.byteAt(at) == Opcode.GOTO) {
            code.move(at + code.s16bitAt(at + 1));
            at = code.next();
        }
        int opcode = code.byteAt(at);
        boolean loadsReference = opcode == Opcode.ALOAD || (opcode >= Opcode.ALOAD_0 && opcode <= Opcode.ALOAD_3);
        return loadsReference && code.byteAt(code.next()) == Opcode.ATHROW;
    }
}
