package dev.offload.internal.runtime.code;

import dev.offload.internal.runtime.code.Reach.Link;
import dev.offload.internal.runtime.code.classfile.CallSite;
import dev.offload.internal.runtime.code.classfile.Flow;
import dev.offload.internal.runtime.code.classfile.Flow.Kind;
import dev.offload.internal.runtime.code.classfile.MethodCode;
import dev.offload.internal.runtime.code.classfile.MethodCode.StaticUse;
import dev.offload.internal.runtime.code.classfile.PlatformCalls;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers questions about what the code in a {@link Reach} may do. Not thread-safe. */
final class Behaviour {
    final Reach reach;
    /** One read of each static field that is read, by its holder. */
    final Map<String, StaticUse> staticsRead = new LinkedHashMap<>();

    final Map<String, StaticUse> staticsAssigned = new LinkedHashMap<>();
    final Set<String> fieldsRead = new HashSet<>();
    private final Set<String> interfacesOfLambdas = new HashSet<>();
    private @Nullable Flow flow;
    private @Nullable Boolean hidesCode;

    Behaviour(Reach reach) {
        this.reach = reach.complete();
        for (MethodCode method : reach.methods) {
            fieldsRead.addAll(method.fieldsRead);
            for (StaticUse use : method.statics) {
                (use.assigns() ? staticsAssigned : staticsRead).putIfAbsent(use.holder(), use);
            }
        }
        for (Link link : reach.links) {
            interfacesOfLambdas.add(link.call.implemented);
        }
    }

    /** The calls whose receiver may be what one of these holds. */
    List<Link> callsOn(Collection<String> holders) {
        Set<String> targets = flow().targetsOf(holders);
        return reach.links.stream()
                .filter(link -> link.call.hasReceiver
                        && link.call.arguments.get(0).stream().anyMatch(targets::contains))
                .toList();
    }

    /** Whether what the holder has may go, as an argument of such a type, to code that was not read. */
    boolean handsOver(String holder, String typePattern) {
        Set<String> targets = flow().targetsOf(List.of(holder));
        for (Link link : reach.links) {
            for (int i = link.call.hasReceiver ? 1 : 0; link.targets.isEmpty() && i < link.call.types.size(); i++) {
                if (link.call.types.get(i).matches(typePattern)
                        && link.call.arguments.get(i).stream().anyMatch(targets::contains)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The methods that may assign the static field, or change what it holds. */
    Set<MethodCode> writersOf(String holder, String type) {
        Set<MethodCode> writers = assignersOf(holder);
        writers.addAll(changersOf(holder, type));
        return writers;
    }

    Set<MethodCode> assignersOf(String holder) {
        Set<MethodCode> assigners = new HashSet<>();
        for (MethodCode method : staticsAssigned.containsKey(holder) ? reach.methods : Set.<MethodCode>of()) {
            if (method.uses(holder, true)) {
                assigners.add(method);
            }
        }
        return assigners;
    }

    Set<MethodCode> changersOf(String holder, String type) {
        return PlatformCalls.isImmutable(type) ? Set.of() : flow().changersOf(List.of(holder));
    }

    /**
     * Whether it may leave a trace outside its arguments: in the world, through Offload or in a static field.
     *
     * @param abstractCallsToo whether a call counts of which no implementation is known
     */
    boolean acts(boolean abstractCallsToo) {
        for (Link link : reach.links) {
            if (link.isCutOff
                    || (link.platformMethod != null && PlatformCalls.acts(link.platformMethod))
                    || (abstractCallsToo && isAbstract(link) && !interfacesOfLambdas.contains(link.call.owner))) {
                return true;
            }
        }
        for (StaticUse read : staticsRead.values()) {
            if (!changersOf(read.holder(), read.type()).isEmpty()) {
                return true;
            }
        }
        return !staticsAssigned.isEmpty();
    }

    /** Whether it is all the program's own, gives the same in each process, and can run again unnoticed. */
    boolean onlyComputes() {
        for (Link link : reach.links) {
            if (link.isCutOff
                    || (link.platformMethod != null && !PlatformCalls.onlyComputes(link.platformMethod, link.call))) {
                return false;
            }
        }
        return reach.methods.stream().allMatch(method -> reach.program.owns(method.owner));
    }

    /** Whether it may run code of the program's that is not in the reach. */
    boolean hidesCode() {
        if (hidesCode == null) {
            hidesCode = reach.isPastBound();
            for (Link link : reach.links) {
                hidesCode |= link.platformMethod != null
                        && reach.program.owns(link.caller.owner)
                        && PlatformCalls.reflects(link.platformMethod);
            }
        }
        return hidesCode;
    }

    Flow flow() {
        if (flow == null) {
            flow = new Flow();
            for (MethodCode method : reach.methods) {
                flow.add(method);
            }
            for (Link link : reach.links) {
                addFlow(link, flow);
            }
        }
        return flow;
    }

    private static boolean isAbstract(Link link) {
        return link.targets.isEmpty() && link.platformMethod == null;
    }

    private static void addFlow(Link link, Flow flow) {
        CallSite call = link.call;
        for (MethodCode target : link.targets) {
            for (int i = 0, slot = 0; i < call.types.size(); slot += CallSite.slotsOf(call.types.get(i++))) {
                flow.link(call.arguments.get(i), Kind.SAME, target.local(slot));
            }
            flow.link(List.of(target.result()), call.implemented.isEmpty() ? Kind.SAME : Kind.INSIDE, call.result);
        }
        if (link.platformMethod != null) {
            PlatformCalls.addFlow(link.platformMethod, call, link.caller, flow);
        }
        for (int i = 0; (link.isCutOff || isAbstract(link)) && i < call.types.size(); i++) {
            if (!PlatformCalls.isImmutable(call.types.get(i))) {
                flow.change(call.arguments.get(i), link.caller);
            }
        }
    }
}
