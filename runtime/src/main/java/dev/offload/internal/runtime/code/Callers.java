package dev.offload.internal.runtime.code;

import dev.offload.internal.runtime.code.classfile.ClassCode;
import dev.offload.internal.runtime.code.classfile.Instructions;
import dev.offload.internal.runtime.code.classfile.MethodCode;
import dev.offload.internal.runtime.code.classfile.MethodCode.StaticUse;
import dev.offload.internal.runtime.code.classfile.Program;
import java.lang.StackWalker.StackFrame;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The code that runs on the host: the program's classes on the calling thread's stack, and all that they reach. */
final class Callers {
    private final Program program;
    private final Set<ClassCode> classes = new HashSet<>();
    private @Nullable Behaviour behaviour;

    Callers(Program program) {
        this.program = program;
    }

    static List<StackFrame> framesOfProgram() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(stack -> stack.filter(frame -> !ClassCode.of(frame.getDeclaringClass()).isPlatform)
                        .toList());
    }

    static @Nullable MethodCode methodOf(StackFrame frame) {
        return ClassCode.of(frame.getDeclaringClass()).method(frame.getMethodName() + frame.getDescriptor());
    }

    /** Whether a method on the stack cannot have come to where it is without assigning the field. */
    static boolean haveAssigned(StaticField field) {
        for (StackFrame frame : framesOfProgram()) {
            MethodCode method = methodOf(frame);
            for (StaticUse use : method == null ? List.<StaticUse>of() : method.statics) {
                if (method != null
                        && use.assigns()
                        && use.holder().equals(field.holder)
                        && Instructions.alwaysPasses(method.body(), use.at(), frame.getByteCodeIndex())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** For a library's field, only the program's own assignment counts, or its call of a method that has one. */
    synchronized boolean mayWrite(StaticField field, Set<MethodCode> ignored) {
        Behaviour code = behaviourWith(ClassCode.of(field.owner.type.getNestHost()));
        Set<MethodCode> writers = code.writersOf(field.holder, field.type);
        writers.remove(field.owner.initializer());
        writers.removeAll(ignored);
        if (program.owns(field.owner)) {
            return !writers.isEmpty();
        }
        return writers.stream().anyMatch(writer -> program.owns(writer.owner))
                || code.reach.links.stream()
                        .anyMatch(link -> program.owns(link.caller.owner)
                                && link.targets.stream().anyMatch(writers::contains));
    }

    /** Whether the methods on the stack, or the program's that they reach, call a method whose name matches. */
    boolean mayCall(String methodNames) {
        Reach reach = new Reach(program, false);
        framesOfProgram().stream()
                .filter(frame -> program.owns(ClassCode.of(frame.getDeclaringClass())))
                .forEach(frame -> reach.add(methodOf(frame)));
        return reach.complete().links.stream()
                .anyMatch(link -> link.call.name.matches(methodNames) && program.owns(link.caller.owner));
    }

    private Behaviour behaviourWith(ClassCode another) {
        boolean grew = program.owns(another) && classes.add(another);
        for (StackFrame frame : framesOfProgram()) {
            ClassCode type = ClassCode.of(frame.getDeclaringClass());
            grew |= program.owns(type) && classes.add(type);
        }
        if (behaviour == null || grew) {
            Reach reach = new Reach(program, false);
            classes.forEach(type -> type.allMethods().forEach(reach::add));
            behaviour = new Behaviour(reach);
        }
        return behaviour;
    }
}
