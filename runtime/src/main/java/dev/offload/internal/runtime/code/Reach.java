package dev.offload.internal.runtime.code;

import dev.offload.internal.runtime.code.classfile.CallSite;
import dev.offload.internal.runtime.code.classfile.ClassCode;
import dev.offload.internal.runtime.code.classfile.Flow;
import dev.offload.internal.runtime.code.classfile.MethodCode;
import dev.offload.internal.runtime.code.classfile.MethodCode.Statement;
import dev.offload.internal.runtime.code.classfile.MethodCode.StaticUse;
import dev.offload.internal.runtime.code.classfile.PlatformCalls;
import dev.offload.internal.runtime.code.classfile.Program;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javassist.bytecode.MethodInfo;
import org.jspecify.annotations.Nullable;

/**
 * The methods that some calls may lead to. A virtual call leads to the classes of which objects are known to exist, and
 * where there is none, to the class that it names. The search has a bound, and goes only a little way into libraries.
 */
final class Reach {
    private static final int MOST_OWN_CLASSES = 400;
    private static final int MOST_LIBRARY_CLASSES = 40;
    private static final int DEEPEST_IN_LIBRARIES = 2;

    /** Where one call leads. */
    static final class Link {
        final CallSite call;
        final MethodCode caller;
        final List<MethodCode> targets = new ArrayList<>(1);
        /** As in {@code java.util.List.add}, if it may run the platform's code. */
        @Nullable
        String platformMethod;
        /** Whether it may run code that is native, missing or past the bound. */
        boolean isCutOff;

        private @Nullable ClassCode owner;

        private Link(CallSite call, MethodCode caller) {
            this.call = call;
            this.caller = caller;
        }
    }

    final Program program;
    final Set<MethodCode> methods = new LinkedHashSet<>();
    final List<Link> links = new ArrayList<>();
    final List<Entry> nestedTasks = new ArrayList<>();
    /** The classes that were read, each with the number of library classes on the way to it. */
    private final Map<ClassCode, Integer> depths = new HashMap<>();

    private final Map<String, List<Link>> virtualCalls = new HashMap<>();
    private final Set<ClassCode> made = new LinkedHashSet<>();
    private final Set<String> staticsRead = new HashSet<>();
    private final Deque<Link> waiting = new ArrayDeque<>();
    private final List<Link> undecided = new ArrayList<>();
    private final MethodCode outside;
    private final boolean withInitializers;
    private int libraryClasses;
    private boolean isPastBound;

    /** @param withInitializers whether the static initializers of the classes on the way count too */
    Reach(Program program, boolean withInitializers) {
        this.program = program;
        this.withInitializers = withInitializers;
        outside = new MethodCode(program.known, "");
    }

    Reach add(CallSite call) {
        waiting.add(new Link(call, outside));
        return this;
    }

    Reach add(@Nullable MethodCode method) {
        if (method != null && admit(method.owner, outside)) {
            enter(method);
        }
        return this;
    }

    /** Must come first. The initializer itself is then left out. */
    Reach addInPlaceOf(MethodCode initializer, MethodCode part) {
        methods.add(initializer);
        add(part).complete().methods.remove(initializer);
        return this;
    }

    Reach addObjectOf(ClassCode type) {
        make(type, outside);
        return this;
    }

    /** Follows all that was added. */
    Reach complete() {
        while (!waiting.isEmpty() || !undecided.isEmpty()) {
            if (!waiting.isEmpty()) {
                follow(waiting.remove());
                continue;
            }
            Link link = undecided.remove(undecided.size() - 1);
            if (link.owner != null && link.targets.isEmpty() && link.platformMethod == null) {
                dispatch(link, link.owner);
            }
        }
        return this;
    }

    /** Whether some of the program's own code was left out. */
    boolean isPastBound() {
        return isPastBound;
    }

    /** Whether the class is the program's, or one that the program itself uses. */
    boolean isNear(ClassCode type) {
        return depths.getOrDefault(type, Integer.MAX_VALUE) <= 1;
    }

    private void enter(MethodCode method) {
        if (!methods.add(method)) {
            return;
        }
        for (CallSite call : method.calls) {
            waiting.add(new Link(call, method));
        }
        for (StaticUse use : method.statics) {
            if (admit(use.owner(), method) && !use.assigns() && staticsRead.add(use.holder())) {
                addValueOf(use, method);
            }
        }
    }

    /** A stub's constant stands for a task. Any other field gives the objects and lambdas that it is initialized with. */
    private void addValueOf(StaticUse read, MethodCode reader) {
        if (read.type().equals("Ldev/offload/spi/TaskMethod;")) {
            Entry nested = Entry.ofStubConstant(read.owner(), read.name());
            if (nested != null) {
                nestedTasks.add(nested);
                waiting.add(new Link(nested.withCopies(), reader));
            }
            return;
        }
        MethodCode initializer =
                PlatformCalls.isImmutable(read.type()) ? null : read.owner().initializer();
        if (initializer == null || withInitializers) {
            return;
        }
        List<Statement> filling = new ArrayList<>();
        for (StaticUse use : initializer.statics) {
            if (use.name().equals(read.name()) && use.owner().equals(read.owner())) {
                filling.add(initializer.statementAt(use.at()));
            }
        }
        for (CallSite call : initializer.only(filling).calls) {
            if (!call.implemented.isEmpty()) {
                waiting.add(new Link(call, reader));
            } else if (call.name.equals("<init>")) {
                make(call.caller.find(call.owner), reader);
            }
        }
    }

    private void follow(Link link) {
        CallSite call = link.call;
        links.add(link);
        ClassCode owner = call.caller.find(call.owner);
        link.owner = owner;
        if (owner == null || !(owner.isPlatform || admit(owner, link.caller))) {
            link.isCutOff = true;
            link.owner = null;
        } else if (call.isVirtual && !isPrivate(owner, call)) {
            link.platformMethod = owner.isPlatform ? call.owner + "." + call.name : null;
            undecided.add(link);
            Flow.listIn(virtualCalls, call.method()).add(link);
            for (ClassCode type : List.copyOf(made)) {
                dispatchIfSubtype(link, type);
            }
        } else {
            dispatch(link, owner);
            boolean isSuperCall =
                    link.caller.signature.startsWith("<init>") && owner.type.equals(call.caller.type.getSuperclass());
            if (call.name.equals("<init>") && !isSuperCall) {
                make(owner, link.caller);
            }
        }
    }

    private static boolean isPrivate(ClassCode owner, CallSite call) {
        MethodInfo declared = owner.methods().get(call.method());
        return declared != null && Modifier.isPrivate(declared.getAccessFlags());
    }

    private void make(@Nullable ClassCode type, MethodCode maker) {
        if (type == null || type.isPlatform || made.contains(type) || !admit(type, maker)) {
            return;
        }
        made.add(type);
        for (List<Link> calls : virtualCalls.values()) {
            for (Link link : calls) {
                dispatchIfSubtype(link, type);
            }
        }
        for (ClassCode above : program.owns(type) ? type.supertypes() : List.<ClassCode>of()) {
            if (above.isPlatform && !above.type.equals(Object.class) && !above.type.equals(Record.class)) {
                addCallbacks(type, above, maker);
            }
        }
    }

    /** The JDK calls what overrides its methods, as a sort calls a comparator. */
    private void addCallbacks(ClassCode type, ClassCode overridden, MethodCode maker) {
        for (Method method : overridden.type.getDeclaredMethods()) {
            StringBuilder name = new StringBuilder(method.getName()).append('(');
            for (Class<?> parameter : method.getParameterTypes()) {
                name.append(parameter.descriptorString());
            }
            String wanted = name + ")" + method.getReturnType().descriptorString();
            MethodCode callback = type.ownerOfMethod(wanted).method(wanted);
            if (callback != null && !method.getName().equals("toString") && admit(callback.owner, maker)) {
                enter(callback);
            }
        }
    }

    private void dispatchIfSubtype(Link link, ClassCode type) {
        if (link.owner != null && link.owner.type.isAssignableFrom(type.type)) {
            dispatch(link, type);
        }
    }

    /** An abstract method leaves the link as it is. */
    private void dispatch(Link link, ClassCode type) {
        String wanted = link.call.method();
        ClassCode owner = type.ownerOfMethod(wanted);
        if (owner.isPlatform) {
            boolean isInherited = !type.isPlatform && owner.type.equals(Object.class) && link.call.isVirtual;
            link.isCutOff |= isInherited && type.file() == null;
            if (link.platformMethod == null && (!isInherited || isObjects(link.call.name))) {
                link.platformMethod = owner.type.getName() + "." + link.call.name;
            }
            return;
        }
        boolean admitted = admit(owner, link.caller);
        MethodCode target = admitted ? owner.method(wanted) : null;
        if (target != null && !link.targets.contains(target)) {
            link.targets.add(target);
            enter(target);
        }
        MethodInfo declared = owner.methods().get(wanted);
        link.isCutOff |= !admitted || (declared != null && Modifier.isNative(declared.getAccessFlags()));
    }

    private static boolean isObjects(String method) {
        return Set.of("equals", "hashCode", "toString", "getClass", "clone").contains(method);
    }

    /** Returns whether the class is within the bounds. */
    private boolean admit(ClassCode type, MethodCode from) {
        boolean own = program.owns(type);
        int depth = own ? 0 : depths.getOrDefault(from.owner, 0) + 1;
        Integer known = depths.get(type);
        if (known != null) {
            depths.put(type, Math.min(known, depth));
            return true;
        }
        if (own && depths.size() - libraryClasses >= MOST_OWN_CLASSES) {
            isPastBound = true;
            return false;
        }
        if (!own && (depth > DEEPEST_IN_LIBRARIES || libraryClasses >= MOST_LIBRARY_CLASSES)) {
            return false;
        }
        libraryClasses += own ? 0 : 1;
        depths.put(type, depth);
        if (withInitializers) {
            MethodCode initializer = type.initializer();
            if (initializer != null) {
                enter(initializer);
            }
            for (ClassCode above : type.supertypes()) {
                if (!above.isPlatform) {
                    admit(above, from);
                }
            }
        }
        return true;
    }
}
