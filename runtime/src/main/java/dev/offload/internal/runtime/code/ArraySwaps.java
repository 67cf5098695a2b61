package dev.offload.internal.runtime.code;

import dev.offload.internal.runtime.code.Reach.Link;
import dev.offload.internal.runtime.code.classfile.ClassCode;
import dev.offload.internal.runtime.code.classfile.Flow;
import dev.offload.internal.runtime.code.classfile.Program;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Set;

/** Looks in the code of a running gang's member for variables that change places. */
public final class ArraySwaps {
    private ArraySwaps() {}

    /** Whether the methods on this thread's stack, or those that they call, may swap what they register by the name. */
    public static boolean maySwap(String name) {
        List<StackFrame> frames = Callers.framesOfProgram();
        if (frames.isEmpty()) {
            return false;
        }
        Reach reach = new Reach(new Program(ClassCode.of(frames.get(0).getDeclaringClass())), false);
        // A stub's invoker would lead to the other tasks of its class.
        frames.stream()
                .filter(frame -> !frame.getClassName().endsWith("$GeneratedInvoker"))
                .forEach(frame -> reach.add(Callers.methodOf(frame)));
        Flow flow = new Behaviour(reach).flow();
        for (Link link : reach.links) {
            if ("dev.offload.GangMember.register".equals(link.platformMethod)) {
                Set<String> names = flow.literalsIn(link.call.arguments.get(1), Flow.TEXT);
                if ((names.isEmpty() || names.contains(name)) && flow.maySwap(link.call.arguments.get(2))) {
                    return true;
                }
            }
        }
        return false;
    }
}
