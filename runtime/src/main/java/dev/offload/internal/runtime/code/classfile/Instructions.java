package dev.offload.internal.runtime.code.classfile;

import java.util.LinkedHashMap;
import java.util.Map;
import javassist.bytecode.BadBytecode;
import javassist.bytecode.BootstrapMethodsAttribute;
import javassist.bytecode.BootstrapMethodsAttribute.BootstrapMethod;
import javassist.bytecode.ClassFile;
import javassist.bytecode.CodeAttribute;
import javassist.bytecode.CodeIterator;
import javassist.bytecode.ConstPool;
import javassist.bytecode.ExceptionTable;
import javassist.bytecode.Opcode;
import org.jspecify.annotations.Nullable;

/** Reads the operands of instructions. */
public final class Instructions {
    static final String DEFAULT_CASE = "default";

    private Instructions() {}

    public static int next(CodeIterator code) {
        try {
            return code.next();
        } catch (BadBytecode e) {
            throw new IllegalStateException("the JVM has accepted this code", e);
        }
    }

    /** The index in the constant pool that the instruction names, or 0. */
    public static int constantAt(CodeIterator code, int at) {
        int opcode = code.byteAt(at);
        return switch (opcode) {
            case Opcode.LDC -> code.byteAt(at + 1);
            case Opcode.LDC_W,
                    Opcode.LDC2_W,
                    Opcode.ANEWARRAY,
                    Opcode.CHECKCAST,
                    Opcode.INSTANCEOF,
                    Opcode.MULTIANEWARRAY -> code.u16bitAt(at + 1);
            default -> opcode >= Opcode.GETSTATIC && opcode <= Opcode.NEW ? code.u16bitAt(at + 1) : 0;
        };
    }

    /** The number that the instruction pushes without the help of the constant pool, or null. */
    public static @Nullable Number numberAt(CodeIterator code, int at) {
        int opcode = code.byteAt(at);
        if (opcode < Opcode.ICONST_M1 || opcode > Opcode.SIPUSH) {
            return null;
        } else if (opcode <= Opcode.ICONST_5) {
            return opcode - Opcode.ICONST_0;
        } else if (opcode <= Opcode.LCONST_1) {
            return (long) opcode - Opcode.LCONST_0;
        } else if (opcode <= Opcode.FCONST_2) {
            return (float) (opcode - Opcode.FCONST_0);
        } else if (opcode <= Opcode.DCONST_1) {
            return (double) (opcode - Opcode.DCONST_0);
        }
        return opcode == Opcode.BIPUSH ? code.signedByteAt(at + 1) : code.s16bitAt(at + 1);
    }

    public static boolean isSwitch(int opcode) {
        return opcode == Opcode.TABLESWITCH || opcode == Opcode.LOOKUPSWITCH;
    }

    /** Where the instruction may jump to, by case. A plain jump has only the default. */
    public static Map<String, Integer> jumpsAt(CodeIterator code, int at) {
        int opcode = code.byteAt(at);
        if ((opcode >= Opcode.IFEQ && opcode <= Opcode.JSR) || opcode == Opcode.IFNULL || opcode == Opcode.IFNONNULL) {
            return Map.of(DEFAULT_CASE, at + code.s16bitAt(at + 1));
        } else if (opcode == Opcode.GOTO_W) {
            return Map.of(DEFAULT_CASE, at + code.s32bitAt(at + 1));
        } else if (!isSwitch(opcode)) {
            return Map.of();
        }
        int table = (at & ~3) + 4;
        boolean dense = opcode == Opcode.TABLESWITCH;
        int lowOrCount = code.s32bitAt(table + 4);
        int count = dense ? code.s32bitAt(table + 8) - lowOrCount + 1 : lowOrCount;
        Map<String, Integer> jumps = new LinkedHashMap<>();
        jumps.put(DEFAULT_CASE, at + code.s32bitAt(table));
        for (int i = 0; i < count; i++) {
            int key = dense ? lowOrCount + i : code.s32bitAt(table + 8 + 8 * i);
            int offset = code.s32bitAt(table + 12 + (dense ? 4 : 8) * i);
            if (offset != code.s32bitAt(table)) {
                jumps.put(String.valueOf(key), at + offset);
            }
        }
        return jumps;
    }

    /** Whether the code cannot come to {@code later} but by way of {@code at}, with loops as compilers lay them out. */
    public static boolean alwaysPasses(CodeAttribute body, int at, int later) {
        ExceptionTable handlers = body.getExceptionTable();
        boolean passes = at < later;
        for (int i = 0; i < handlers.size(); i++) {
            passes &= handlers.startPc(i) > at || handlers.handlerPc(i) <= at || handlers.handlerPc(i) > later;
        }
        for (CodeIterator code = body.iterator(); passes && code.lookAhead() < at; ) {
            for (int target : jumpsAt(code, next(code)).values()) {
                passes &= target <= at || target > later;
            }
        }
        return passes;
    }

    /** Whether the code has one return, of a literal that may be boxed. */
    public static boolean returnsOneLiteral(CodeAttribute body) {
        int returns = 0;
        int literalAt = -1;
        int furthestJump = -1;
        for (CodeIterator code = body.iterator(); code.hasNext(); ) {
            int at = next(code);
            int opcode = code.byteAt(at);
            if (opcode >= Opcode.IRETURN && opcode <= Opcode.ARETURN) {
                returns += literalAt >= 0 && furthestJump <= literalAt ? 1 : 2;
            } else if (opcode >= Opcode.ACONST_NULL && opcode <= Opcode.LDC2_W) {
                literalAt = at;
            } else if (opcode != Opcode.INVOKESTATIC || !isBoxing(body.getConstPool(), constantAt(code, at))) {
                literalAt = -1;
            }
            for (int target : jumpsAt(code, at).values()) {
                furthestJump = Math.max(furthestJump, target);
            }
        }
        return returns == 1;
    }

    private static boolean isBoxing(ConstPool pool, int method) {
        return pool.getClassInfo(pool.getMemberClass(method)).matches("java\\.lang\\.(Integer|Boolean)")
                && pool.getUtf8Info(pool.getNameAndTypeName(pool.getMemberNameAndType(method)))
                        .equals("valueOf");
    }

    static boolean fallsThrough(int opcode) {
        return opcode != Opcode.ATHROW
                && opcode != Opcode.GOTO_W
                && (opcode < Opcode.GOTO || opcode > Opcode.RETURN || opcode == Opcode.JSR);
    }

    static boolean usesLocal(int opcode) {
        return (opcode >= Opcode.ILOAD && opcode <= Opcode.ALOAD_3)
                || (opcode >= Opcode.ISTORE && opcode <= Opcode.ASTORE_3)
                || opcode == Opcode.IINC
                || opcode == Opcode.WIDE;
    }

    static BootstrapMethod bootstrapOf(ClassFile file, int index) {
        return ((BootstrapMethodsAttribute) file.getAttribute(BootstrapMethodsAttribute.tag)).getMethods()[index];
    }
}
