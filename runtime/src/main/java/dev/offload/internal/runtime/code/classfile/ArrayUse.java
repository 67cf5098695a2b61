package dev.offload.internal.runtime.code.classfile;

import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javassist.bytecode.CodeIterator;
import javassist.bytecode.ConstPool;
import javassist.bytecode.Opcode;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a static method only reads the elements and the length of a primitive array that it is given: it does not
 * change, keep, return, lock or compare it. Unlike {@link Flow}, it refuses all that it does not know.
 */
public final class ArrayUse {
    private static final int MOST_PARAMETERS_FOLLOWED = 64;
    /** Each only reads its first argument. */
    private static final Set<String> COPIERS =
            Set.of("java.lang.System.arraycopy", "java.util.Arrays.copyOf", "java.util.Arrays.copyOfRange");

    private static final int UNKNOWN = -1;

    /** What an instruction takes from the stack and leaves on it, in slots. */
    private record Effect(int pops, int pushes) {}

    /** Those that are proven, or being proven: one failure fails all. */
    private final Set<String> followed = new HashSet<>();

    private ArrayUse() {}

    public static boolean isOnlyRead(CallSite call, int argument) {
        return new ArrayUse().isOnlyReadBy(call, argument);
    }

    private boolean isOnlyReadBy(CallSite call, int argument) {
        if (argument == 0 && COPIERS.contains(call.owner + "." + call.name)) {
            return true;
        }
        if (argument >= call.types.size() || !call.types.get(argument).matches("\\[.")) {
            return false;
        }
        if (argument == 0 && call.hasReceiver) {
            return call.name.equals("clone");
        }
        ClassCode owner = call.hasReceiver ? null : call.caller.find(call.owner);
        MethodCode method = owner == null ? null : owner.method(call.method());
        if (method == null || followed.size() == MOST_PARAMETERS_FOLLOWED) {
            return false;
        }
        int slot = slotsOf(call.types.subList(0, argument));
        return !followed.add(method.local(slot)) || new Body(method).onlyReads(slot);
    }

    private static int slotsOf(List<String> types) {
        return types.stream().mapToInt(CallSite::slotsOf).sum();
    }

    private final class Body {
        private final MethodCode method;
        private final CodeIterator code;
        private final ConstPool pool;
        /** The locals that may hold the array, at any time. */
        private final BitSet locals = new BitSet();
        /** A verified method has one stack height at each place, but the array may lie at several depths. */
        private final Set<List<Integer>> visited = new HashSet<>();

        Body(MethodCode method) {
            this.method = method;
            code = method.body().iterator();
            pool = method.body().getConstPool();
        }

        boolean onlyReads(int local) {
            if (locals.get(local)) {
                return true;
            }
            locals.set(local);
            for (CodeIterator all = method.body().iterator(); all.hasNext(); ) {
                int at = Instructions.next(all);
                if (localAt(at, Opcode.ALOAD, Opcode.ALOAD_0) == local && !staysUnharmed(all.lookAhead(), 0)) {
                    return false;
                }
            }
            return true;
        }

        /** Follows the array, which lies under so many slots of the stack, to the instructions that take it. */
        private boolean staysUnharmed(int from, int slotsAbove) {
            int at = from;
            int above = slotsAbove;
            while (visited.add(List.of(at, above))) {
                Effect effect = effectAt(at);
                if (effect == null || effect.pops > above) {
                    return effect != null && isReadAt(at, above);
                }
                above += effect.pushes - effect.pops;
                for (int target : Instructions.jumpsAt(code, at).values()) {
                    if (!staysUnharmed(target, above)) {
                        return false;
                    }
                }
                if (!Instructions.fallsThrough(code.byteAt(at))) {
                    break;
                }
                code.move(at);
                Instructions.next(code);
                at = code.lookAhead();
            }
            return true;
        }

        private boolean isReadAt(int at, int above) {
            int opcode = code.byteAt(at);
            int local = localAt(at, Opcode.ASTORE, Opcode.ASTORE_0);
            CallSite call = callAt(at);
            if (call != null) {
                int argument = call.types.size() - 1;
                while (slotsOf(call.types.subList(argument + 1, call.types.size())) < above) {
                    argument--;
                }
                return isOnlyReadBy(call, argument);
            }
            if (local >= 0) {
                return onlyReads(local);
            }
            return (opcode >= Opcode.IALOAD && opcode <= Opcode.SALOAD)
                    || opcode == Opcode.ARRAYLENGTH
                    || opcode == Opcode.IFNULL
                    || opcode == Opcode.IFNONNULL;
        }

        /** The local that this load or store names, in any of its forms; or -1. */
        private int localAt(int at, int withOperand, int firstWithout) {
            int opcode = code.byteAt(at);
            if (opcode == Opcode.WIDE) {
                return code.byteAt(at + 1) == withOperand ? code.u16bitAt(at + 2) : -1;
            } else if (opcode == withOperand) {
                return code.byteAt(at + 1);
            }
            return opcode >= firstWithout && opcode < firstWithout + 4 ? opcode - firstWithout : -1;
        }

        private @Nullable CallSite callAt(int at) {
            int opcode = code.byteAt(at);
            if (opcode < Opcode.INVOKEVIRTUAL || opcode > Opcode.INVOKEINTERFACE) {
                return null;
            }
            int member = Instructions.constantAt(code, at);
            return new CallSite(
                    method.owner,
                    at,
                    opcode == Opcode.INVOKESTATIC ? ConstPool.REF_invokeStatic : ConstPool.REF_invokeVirtual,
                    pool.getClassInfo(pool.getMemberClass(member)),
                    pool.getUtf8Info(pool.getNameAndTypeName(pool.getMemberNameAndType(member))),
                    descriptorAt(at),
                    "");
        }

        private String descriptorAt(int at) {
            return pool.getUtf8Info(
                    pool.getNameAndTypeDescriptor(pool.getMemberNameAndType(Instructions.constantAt(code, at))));
        }

        private @Nullable Effect effectAt(int at) {
            int opcode = code.byteAt(at);
            CallSite call = callAt(at);
            if (call != null) {
                return new Effect(slotsOf(call.types), CallSite.slotsOf(CallSite.resultOf(call.descriptor)));
            } else if (opcode == Opcode.GETSTATIC || opcode == Opcode.GETFIELD) {
                return new Effect(opcode == Opcode.GETFIELD ? 1 : 0, CallSite.slotsOf(descriptorAt(at)));
            }
            int pushes = pushesOf(opcode);
            return pushes == UNKNOWN ? null : new Effect(pushes - Opcode.STACK_GROW[opcode], pushes);
        }
    }

    /** Only for the instructions that an index or a further argument is commonly made with. */
    private static int pushesOf(int opcode) {
        if (opcode <= Opcode.ALOAD_3) {
            return Opcode.STACK_GROW[opcode];
        } else if (opcode >= Opcode.IADD && opcode <= Opcode.LXOR) {
            // The odd ones are those for long and double.
            return 1 + opcode % 2;
        } else if ((opcode >= Opcode.IFEQ && opcode <= Opcode.GOTO)
                || (opcode >= Opcode.ISTORE && opcode <= Opcode.ASTORE_3)) {
            return 0;
        }
        return switch (opcode) {
            case Opcode.LALOAD, Opcode.DALOAD, Opcode.I2L, Opcode.I2D, Opcode.L2D, Opcode.F2L, Opcode.F2D, Opcode.D2L ->
                2;
            case Opcode.ARRAYLENGTH, Opcode.NEWARRAY -> 1;
            case Opcode.IINC, Opcode.IFNULL, Opcode.IFNONNULL -> 0;
            default ->
                (opcode >= Opcode.IALOAD && opcode <= Opcode.SALOAD) || (opcode >= Opcode.I2L && opcode <= Opcode.DCMPG)
                        ? 1
                        : UNKNOWN;
        };
    }
}
