package dev.offload.internal.runtime.code;

import dev.offload.internal.runtime.code.classfile.CallSite;
import dev.offload.internal.runtime.code.classfile.ClassCode;
import dev.offload.internal.runtime.code.classfile.Flow;
import dev.offload.internal.runtime.code.classfile.Instructions;
import dev.offload.internal.runtime.code.classfile.MethodCode;
import dev.offload.internal.runtime.code.classfile.PlatformCalls;
import dev.offload.internal.runtime.code.classfile.Program;
import dev.offload.internal.runtime.codec.types.LambdaTarget;
import dev.offload.spi.TaskMethod;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import javassist.bytecode.ConstPool;
import org.jspecify.annotations.Nullable;

/** The call with which a rank enters the program's code. */
public final class Entry {
    /** Weak on both sides, so that a class loader can go. */
    private static final Map<TaskMethod, WeakReference<Entry>> OF_WORK =
            Collections.synchronizedMap(new WeakHashMap<>());

    /** Each call with objects among its arguments needs these. */
    private static final List<String> FIRST_ARGUMENTS = List.of("argument 0", "argument 1", "argument 2", "argument 3");

    final CallSite call;
    final Program program;
    final boolean isWork;
    private final boolean isVoid;

    private Entry(CallSite call, boolean isWork, boolean isVoid) {
        this.call = call;
        program = new Program(call.caller);
        this.isWork = isWork;
        this.isVoid = isVoid;
    }

    /** Makes known what an executor's method runs, for as long as the caller keeps the result. */
    public static Entry ofWork(TaskMethod method, Object work, boolean runnable) {
        Entry entry = ofWork(work, runnable);
        OF_WORK.put(method, new WeakReference<>(entry));
        return entry;
    }

    static @Nullable Entry of(TaskMethod method) {
        WeakReference<Entry> work = OF_WORK.get(method);
        return work != null ? work.get() : ofStub(ClassCode.of(method.invoker()), method.index());
    }

    /** For a rank, which has no {@link TaskMethod}. What is no stub's task is an executor's work. */
    static @Nullable Entry ofAttempt(Class<?> invoker, int index, @Nullable Object[] arguments) {
        Entry task = ofStub(ClassCode.of(invoker), index);
        Object work = task == null && arguments.length > 1 ? arguments[1] : null;
        return work == null ? task : ofWork(work, arguments.length > 2);
    }

    /** A stub's invoker calls task number N from a method named {@code task_N}. Null for any other invoker. */
    static @Nullable Entry ofStub(ClassCode invoker, int index) {
        String suffix = "_" + index + "(Ldev/offload/TaskContext;[Ljava/lang/Object;)Ljava/lang/Object;";
        for (String name : invoker.methods().keySet()) {
            MethodCode adapter = name.endsWith(suffix) ? invoker.method(name) : null;
            for (CallSite call : adapter == null ? List.<CallSite>of() : adapter.calls) {
                if (name.equals(call.name + suffix) && !call.owner.startsWith("java.")) {
                    return ofTask(call);
                }
            }
        }
        return null;
    }

    /** A stub describes task number N in a constant named {@code TASK_N}, with underscores added if that is taken. */
    static @Nullable Entry ofStubConstant(ClassCode stub, String name) {
        String number = name.replaceFirst(".*_(\\d{1,9})_*$", "$1");
        ClassCode invoker = number.equals(name) ? null : stub.find(stub.type.getName() + "$GeneratedInvoker");
        return invoker == null ? null : ofStub(invoker, Integer.parseInt(number));
    }

    /** The holder of the call's argument with this index, which does not count the context. */
    static String argument(int index) {
        return index >= 0 && index < FIRST_ARGUMENTS.size() ? FIRST_ARGUMENTS.get(index) : "argument " + index;
    }

    /** The holders of what the lambda captures are its fields. */
    static CallSite callOf(Class<?> type, LambdaTarget target, int captures) {
        CallSite call = new CallSite(
                ClassCode.of(type.getNestHost()),
                0,
                target.kind(),
                target.owner().replace('/', '.'),
                target.name(),
                target.descriptor(),
                type.getName());
        List<List<String>> captured = new ArrayList<>();
        for (int i = 1; i <= captures; i++) {
            captured.add(List.of(Flow.field(type, "arg$" + i)));
        }
        call.capture(captured, type.getInterfaces()[0].getName());
        return call;
    }

    private static Entry ofWork(Object work, boolean runnable) {
        CallSite lambda = ObjectShape.of(work).callOf(work);
        return new Entry(lambda != null ? lambda : callOf(work.getClass(), runnable), true, runnable);
    }

    private static CallSite callOf(Class<?> work, boolean runnable) {
        CallSite call = new CallSite(
                ClassCode.of(work),
                0,
                ConstPool.REF_invokeVirtual,
                work.getName(),
                runnable ? "run" : "call",
                runnable ? "()V" : "()Ljava/lang/Object;",
                "result");
        call.arguments.add(List.of(argument(1)));
        return call;
    }

    /** The same call as a task makes it, with arguments that are copies of nothing that is held here. */
    CallSite withCopies() {
        CallSite nested = staticCallLike(call);
        nested.arguments.addAll(Collections.nCopies(call.types.size(), List.of()));
        return nested;
    }

    /** A search that begins here, and to which more can be added. */
    Reach reach(boolean withInitializers) {
        Reach reach = new Reach(program, withInitializers).add(call);
        return isWork && call.implemented.isEmpty() ? reach.addObjectOf(call.caller) : reach;
    }

    List<String> holdersOfChangeableArguments() {
        List<String> holders = new ArrayList<>();
        for (int i = takesContext() ? 1 : 0; i < call.types.size(); i++) {
            if (!PlatformCalls.isImmutable(call.types.get(i))) {
                holders.addAll(call.arguments.get(i));
            }
        }
        return holders;
    }

    /** Work that can throw a checked exception is a callable, which may end in {@code return null} for that alone. */
    boolean returnsNothing() {
        MethodCode body = isWork && !isVoid ? body() : null;
        return isVoid || (body != null && Instructions.returnsOneLiteral(body.body()));
    }

    boolean takesContext() {
        return !isWork && takesContext(call);
    }

    /** The method that it enters, looking through a bridge. Null if that has no class file. */
    @Nullable
    MethodCode body() {
        ClassCode named = call.caller.find(call.owner);
        MethodCode body =
                named == null ? null : named.ownerOfMethod(call.method()).method(call.method());
        if (body != null && body.isBridge() && body.calls.size() == 1) {
            return body.owner.method(body.calls.get(0).method());
        }
        return body;
    }

    private static boolean takesContext(CallSite call) {
        return call.descriptor.startsWith("(Ldev/offload/TaskContext;");
    }

    private static CallSite staticCallLike(CallSite call) {
        return new CallSite(
                call.caller, 0, ConstPool.REF_invokeStatic, call.owner, call.name, call.descriptor, "result");
    }

    private static Entry ofTask(CallSite adapted) {
        CallSite call = staticCallLike(adapted);
        for (int i = 0; i < call.types.size(); i++) {
            call.arguments.add(List.of(argument(takesContext(call) ? i - 1 : i)));
        }
        return new Entry(call, false, call.descriptor.endsWith(")V"));
    }
}
