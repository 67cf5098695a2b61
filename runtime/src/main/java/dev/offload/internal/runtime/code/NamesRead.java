package dev.offload.internal.runtime.code;

import dev.offload.internal.runtime.code.Reach.Link;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The variables, properties and resources that some code asks for with a literal, which may pass through helpers. */
final class NamesRead {
    final Set<String> variables = new HashSet<>();
    final Set<String> properties = new HashSet<>();
    /** As a class loader takes them. Where the package is in doubt, there is a name for each candidate. */
    final Set<String> resources = new HashSet<>();

    private final Behaviour code;

    NamesRead(Behaviour code) {
        this.code = code;
        for (Link link : code.reach.links) {
            if (link.platformMethod != null) {
                add(link.platformMethod, link.call);
            }
        }
    }

    private void add(String method, CallSite call) {
        switch (method) {
            case "java.lang.System.getenv" -> variables.addAll(call.types.isEmpty() ? keysOf(call) : texts(call, 0));
            case "java.lang.System.getProperties" -> properties.addAll(keysOf(call));
            case "java.lang.System.getProperty",
                    "java.lang.Integer.getInteger",
                    "java.lang.Long.getLong",
                    "java.lang.Boolean.getBoolean" -> properties.addAll(texts(call, 0));
            case "java.lang.Class.getResource", "java.lang.Class.getResourceAsStream" ->
                addRelative(call, texts(call, 1));
            case "dev.offload.device.KernelSource.resource" ->
                addRelative(call, code.flow().literalsIn(code.flow().contentsOf(last(call)), Flow.TEXT));
            default -> {
                if (method.contains("ClassLoader.get") && call.name.contains("Resource")) {
                    resources.addAll(code.flow().literalsIn(last(call), Flow.TEXT));
                }
            }
        }
    }

    private void addRelative(CallSite call, Set<String> names) {
        Set<String> classes = code.flow().literalsIn(call.arguments.get(0), Flow.CLASS);
        classes.add(call.caller.type.getName());
        for (String name : names) {
            for (String type : classes) {
                String folder = type.substring(0, type.lastIndexOf('.') + 1).replace('.', '/');
                resources.add(name.startsWith("/") ? name.substring(1) : folder + name);
            }
        }
    }

    /** What is looked up in the table that the call returns. */
    private List<String> keysOf(CallSite table) {
        List<String> keys = new ArrayList<>();
        for (Link link : code.callsOn(List.of(table.result))) {
            if (link.call.types.size() > 1 && link.call.name.matches("get.*|containsKey")) {
                keys.addAll(texts(link.call, 1));
            }
        }
        return keys;
    }

    private Set<String> texts(CallSite call, int argument) {
        return code.flow().literalsIn(call.arguments.get(argument), Flow.TEXT);
    }

    private static List<String> last(CallSite call) {
        return call.arguments.get(call.arguments.size() - 1);
    }
}
