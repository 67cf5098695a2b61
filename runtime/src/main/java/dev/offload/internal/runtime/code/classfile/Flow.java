package dev.offload.internal.runtime.code.classfile;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where references may go in some code, in whatever order it runs. A <em>holder</em> is the name of something that holds
 * one: a local variable, a field, a method's result, the value of one instruction, or a literal.
 */
public final class Flow {
    // These begin the holders of literals.
    public static final String TEXT = "\"";
    public static final String CLASS = "/";

    /** Ends the holder of a method's result. */
    static final String RESULT = " result";

    public enum Kind {
        /** The target gets the same object. */
        SAME,
        /** It gets an element, a field or a view of the object. */
        PART,
        /** It is another object, which comes to contain this one or its elements. */
        INSIDE
    }

    record Edge(String from, Kind kind, String to) {}

    private final Map<String, List<Edge>> outgoing = new HashMap<>();
    private final Map<String, List<Edge>> incoming = new HashMap<>();
    /** By holder, the methods that may change its object. */
    private final Map<String, List<MethodCode>> changers = new HashMap<>();

    public static String field(Class<?> owner, String name) {
        return owner.getName() + "#" + name;
    }

    public void add(MethodCode method) {
        for (Edge edge : method.edges) {
            add(edge);
        }
        change(method.changed, method);
    }

    public void link(Collection<String> from, Kind kind, String to) {
        for (String holder : from) {
            add(new Edge(holder, kind, to));
        }
    }

    public void change(Collection<String> holders, MethodCode by) {
        for (String holder : holders) {
            listIn(changers, holder).add(by);
        }
    }

    /** The methods that may change what these hold, at any depth. */
    public Set<MethodCode> changersOf(Collection<String> holders) {
        Set<MethodCode> found = new HashSet<>();
        for (String part : partsOf(holders)) {
            found.addAll(changers.getOrDefault(part, List.of()));
        }
        return found;
    }

    /** The holders that may get the very objects of these. */
    public Set<String> targetsOf(Collection<String> holders) {
        return follow(holders, true);
    }

    /** The holders whose very objects these may get. */
    Set<String> sourcesOf(Collection<String> holders) {
        return follow(holders, false);
    }

    /** The holders of what is put into the objects of these. */
    public Set<String> contentsOf(Collection<String> holders) {
        Set<String> contents = new HashSet<>();
        for (String container : sourcesOf(holders)) {
            edges(incoming, container, Kind.INSIDE).forEach(edge -> contents.add(edge.from()));
        }
        return contents;
    }

    /** The literals of one sort, {@link #TEXT} or {@link #CLASS}, that these may hold. */
    public Set<String> literalsIn(Collection<String> holders, String sort) {
        Set<String> literals = new HashSet<>();
        for (String source : sourcesOf(holders)) {
            if (source.startsWith(sort)) {
                literals.add(source.substring(sort.length()));
            }
        }
        return literals;
    }

    /** Whether a variable that gets the object of one of these, or an array that holds it, may trade with another. */
    public boolean maySwap(Collection<String> holders) {
        Set<String> places = new HashSet<>();
        for (String holder : targetsOf(sourcesOf(holders))) {
            places.add(holder);
            edges(incoming, holder, Kind.PART).forEach(edge -> places.add(edge.from()));
            edges(outgoing, holder, Kind.INSIDE).forEach(edge -> places.add(edge.to()));
        }
        return places.stream().anyMatch(this::getsBackWhatItGives);
    }

    /** What only comes back from a method, as in {@code u = smooth(u)}, has traded with nothing. */
    private boolean getsBackWhatItGives(String holder) {
        Set<String> found = new HashSet<>(Set.of(holder));
        Deque<String> waiting = new ArrayDeque<>();
        for (Edge edge : outgoing.getOrDefault(holder, List.of())) {
            if (edge.kind() != Kind.INSIDE && found.add(edge.to())) {
                waiting.add(edge.to());
            }
        }
        while (!waiting.isEmpty()) {
            String next = waiting.remove();
            for (Edge edge : next.endsWith(RESULT) ? List.<Edge>of() : outgoing.getOrDefault(next, List.of())) {
                if (edge.kind() != Kind.PART && edge.to().equals(holder)) {
                    return true;
                } else if (edge.kind() == Kind.SAME && found.add(edge.to())) {
                    waiting.add(edge.to());
                }
            }
        }
        return false;
    }

    private static List<Edge> edges(Map<String, List<Edge>> all, String holder, Kind kind) {
        return all.getOrDefault(holder, List.of()).stream()
                .filter(edge -> edge.kind() == kind)
                .toList();
    }

    /** The holders that may get these objects or parts of them. A container is not one, but what is taken from it is. */
    private Set<String> partsOf(Collection<String> holders) {
        Set<String> parts = new HashSet<>(holders);
        Set<String> containers = new HashSet<>();
        Deque<String> waiting = new ArrayDeque<>(holders);
        while (!waiting.isEmpty()) {
            String holder = waiting.remove();
            for (Edge edge : outgoing.getOrDefault(holder, List.of())) {
                boolean isPart = edge.kind() == Kind.PART || (edge.kind() == Kind.SAME && parts.contains(holder));
                if ((isPart ? parts : containers).add(edge.to())) {
                    waiting.add(edge.to());
                }
            }
        }
        return parts;
    }

    private Set<String> follow(Collection<String> holders, boolean forwards) {
        Set<String> found = new HashSet<>(holders);
        Deque<String> waiting = new ArrayDeque<>(holders);
        while (!waiting.isEmpty()) {
            for (Edge edge : (forwards ? outgoing : incoming).getOrDefault(waiting.remove(), List.of())) {
                String other = forwards ? edge.to() : edge.from();
                if (edge.kind() == Kind.SAME && found.add(other)) {
                    waiting.add(other);
                }
            }
        }
        return found;
    }

    private void add(Edge edge) {
        listIn(outgoing, edge.from()).add(edge);
        listIn(incoming, edge.to()).add(edge);
    }

    public static <K, V> List<V> listIn(Map<K, List<V>> lists, K key) {
        return lists.computeIfAbsent(key, absent -> new ArrayList<>(2));
    }
}
