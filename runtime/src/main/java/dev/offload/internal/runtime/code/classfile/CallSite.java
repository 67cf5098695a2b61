package dev.offload.internal.runtime.code.classfile;

import java.util.ArrayList;
import java.util.List;
import javassist.bytecode.ConstPool;

/** A call in some method. A lambda counts as a call of its body, at the place where it is made. */
public final class CallSite {
    public final ClassCode caller;
    /** Where it is in the caller's code. */
    final int at;

    public final String owner;
    public final String name;
    public final String descriptor;
    public final boolean isVirtual;
    public final boolean hasReceiver;
    /** The descriptor of each argument, the receiver first. */
    public final List<String> types = new ArrayList<>();
    /** For each argument, the {@linkplain Flow holders} that it may come from. */
    public final List<List<String>> arguments = new ArrayList<>();
    /** The holder of its result. */
    public final String result;
    /** The interface of a lambda, and empty for a plain call. */
    public String implemented = "";

    /** @param kind one of the {@code REF_} kinds of a method handle */
    public CallSite(ClassCode caller, int at, int kind, String owner, String name, String descriptor, String result) {
        this.caller = caller;
        this.at = at;
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        this.result = result;
        isVirtual = kind == ConstPool.REF_invokeVirtual || kind == ConstPool.REF_invokeInterface;
        hasReceiver = kind != ConstPool.REF_invokeStatic;
        if (hasReceiver) {
            types.add(owner.startsWith("[") ? owner : "L" + owner.replace('.', '/') + ";");
        }
        types.addAll(parametersOf(descriptor));
    }

    static List<String> parametersOf(String descriptor) {
        List<String> parameters = new ArrayList<>();
        for (int from = 1, to = 1; descriptor.charAt(from) != ')'; from = to) {
            while (descriptor.charAt(to) == '[') {
                to++;
            }
            to = (descriptor.charAt(to) == 'L' ? descriptor.indexOf(';', to) : to) + 1;
            parameters.add(descriptor.substring(from, to));
        }
        return parameters;
    }

    static String resultOf(String descriptor) {
        return descriptor.substring(descriptor.indexOf(')') + 1);
    }

    /** How many slots of the stack or the locals a value of this type takes. */
    public static int slotsOf(String type) {
        return switch (type) {
            case "V" -> 0;
            case "J", "D" -> 2;
            default -> 1;
        };
    }

    public static boolean isReference(String type) {
        return type.length() > 1;
    }

    /** The holder of what a lambda is called with. */
    static String inputOf(String lambda) {
        return lambda + " input";
    }

    /** Makes this a lambda's call, whose other arguments come from whoever calls the lambda. */
    public void capture(List<List<String>> captured, String functionalInterface) {
        implemented = functionalInterface;
        if (name.equals("<init>")) {
            arguments.add(List.of(result));
        }
        arguments.addAll(captured);
        while (arguments.size() < types.size()) {
            arguments.add(List.of(inputOf(result)));
        }
    }

    public String method() {
        return name + descriptor;
    }
}
