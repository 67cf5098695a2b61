package dev.offload.internal.processor;

import static java.util.Map.entry;

import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The methods of the JDK, and of Offload, that are there to change an object. Classes go by their qualified names. */
final class Mutators {
    private static final String COLLECTION = "add(All|First|Last)?|remove(All|If|First|Last)?|retainAll|clear|set|sort"
            + "|replaceAll|offer(First|Last)?|poll(First|Last)?(Entry)?|push|pop"
            + "|put(All|IfAbsent)?|compute(IfAbsent|IfPresent)?|merge|replace";

    private static final Map<Pattern, Pattern> ON_RECEIVER = Map.of(
            Pattern.compile(
                    "java\\.util\\.(concurrent\\.)?(Collection|Vector|Stack|Hashtable|\\w*(List|Set|Map|Queue|Deque))"),
            Pattern.compile(COLLECTION + "|flip|and|andNot|or|xor"),
            Pattern.compile("java\\.nio\\.\\w+Buffer"),
            Pattern.compile("put\\w*|compact"),
            Pattern.compile("java\\.lang\\.String(Builder|Buffer)"),
            Pattern.compile("append|insert|delete(CharAt)?|replace|reverse|setCharAt|setLength"),
            Pattern.compile("dev\\.offload\\.device\\.DeviceArray"),
            Pattern.compile("write"));

    private static final Map<String, Set<String>> ON_FIRST_ARGUMENT = Map.ofEntries(
            entry(
                    "java.util.Arrays",
                    Set.of("fill", "sort", "setAll", "parallelSort", "parallelSetAll", "parallelPrefix")),
            entry(
                    "java.util.Collections",
                    Set.of("fill", "sort", "reverse", "shuffle", "swap", "rotate", "copy", "addAll", "replaceAll")));

    private Mutators() {}

    static boolean changesReceiver(String type, String method) {
        return ON_RECEIVER.entrySet().stream()
                .anyMatch(kind -> kind.getKey().matcher(type).matches()
                        && kind.getValue().matcher(method).matches());
    }

    /** The index of the argument that a static method changes, or -1. */
    static int changedArgument(String type, String method) {
        if (type.equals("java.lang.System") && method.equals("arraycopy")) {
            return 2;
        }
        return ON_FIRST_ARGUMENT.getOrDefault(type, Set.of()).contains(method) ? 0 : -1;
    }
}
