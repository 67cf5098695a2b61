package dev.offload.internal.runtime.code.classfile;

import dev.offload.internal.runtime.code.classfile.Flow.Kind;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What the methods of the JDK and of Offload do, going by their names. One that is not listed is taken to act on the
 * world, and to change all that it is given. No call is ever refused on the strength of that guess.
 */
public final class PlatformCalls {
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final Set<String> IMMUTABLE = Set.of(
            "Ljava/lang/String;",
            "Ljava/lang/Boolean;",
            "Ljava/lang/Byte;",
            "Ljava/lang/Character;",
            "Ljava/lang/Short;",
            "Ljava/lang/Integer;",
            "Ljava/lang/Long;",
            "Ljava/lang/Float;",
            "Ljava/lang/Double;",
            "Ljava/lang/Number;",
            "Ljava/lang/Class;",
            "Ljava/math/BigInteger;",
            "Ljava/math/BigDecimal;",
            "Ljava/nio/file/Path;");

    private PlatformCalls() {}

    /** Apart, so that a program whose tasks call nothing never compiles them. Each matches "owner.method". */
    private static final class Names {
        /** The result depends on more than the arguments, the properties and the environment. Nothing is changed. */
        static final Pattern OBSERVES = Pattern.compile("""
            java\\.lang\\.(System\\.(nanoTime|currentTimeMillis|identityHashCode)|(Strict)?Math\\.random
                |Thread\\.(sleep|currentThread|getName|isInterrupted|interrupted|onSpinWait|yield))
            |java\\.time\\.(Clock\\..*|.*\\.now)
            |java\\.util\\.(UUID\\.randomUUID|Collections\\.shuffle|Calendar\\.getInstance|random\\..*
                |concurrent\\.(ThreadLocalRandom\\..*|TimeUnit\\.sleep|locks\\.LockSupport\\.parkNanos)|Scanner\\..*)
            |java\\.nio\\.file\\.Files\\.(read.*|lines|exists|size|is.*|newBufferedReader|newInputStream)
            |java\\.io\\.\\w*(Reader|InputStream)\\..*
            |dev\\.offload\\.(InputFile\\..*|TaskContext\\.(rank|node|cores|attempt|seed|isCancelled))
            """, Pattern.COMMENTS);

        static final Pattern COMPUTES = Pattern.compile("""
            \\[.*
            |java\\.lang\\.((Strict)?Math|String(Builder|Buffer)?|CharSequence|Boolean|Byte|Character|Short|Integer|Long
                |Float|Double|Number|Object|Enum|Record|Iterable|Comparable|Runnable|ThreadLocal|\\w*(Exception|Error))
                \\.(?!printStackTrace).*
            |java\\.lang\\.(System\\.(arraycopy|getProperty|getenv|lineSeparator)
                |Class\\.(desiredAssertionStatus|get(Simple)?Name)|Runtime\\.(getRuntime|availableProcessors))
            |java\\.util\\.(?!Timer|Formatter|ServiceLoader|ResourceBundle)[A-Z][\\w$]*\\.(?!setDefault|store|list$).*
            |java\\.util\\.(function|stream|regex|concurrent\\.atomic)\\..*
            |java\\.util\\.concurrent\\.(Concurrent|CopyOnWrite|Callable|TimeUnit|\\w*Blocking|locks\\.\\w*Lock\\.).*
            |java\\.(math|time|text|nio\\.charset|awt\\.(image|geom))\\..*
            |java\\.(nio\\.\\w*(?<!MappedByte)Buffer|awt\\.(Color|Graphics(2D)?|Point))\\..*
            |java\\.(nio\\.file\\.Paths?\\.(of|get.*|resolve.*|toString)|io\\.File\\.<init>)
            """, Pattern.COMMENTS);

        /** Changes neither its receiver nor its arguments. */
        static final Pattern READS = Pattern.compile("""
            java\\.lang\\.((Strict)?Math|String(?!\\.getChars)|Enum|Object|Record)\\..*
            |java\\.util\\.(Objects|Optional\\w*|Comparator|stream\\.\\w+)\\..*
            |java\\.util\\.Arrays\\.(?!fill|sort|setAll|parallel).*
            |java\\.util\\.Collections\\.(unmodifiable.*|max|min|binarySearch|frequency|disjoint)
            |java\\.util\\.\\w*Iterator.*\\.(next.*|previous)
            |java\\.nio\\.file\\.Files\\.write.*
            |dev\\.offload\\..*
            |.*\\.(get(?!And|Chars)\\w*|is[A-Z]\\w*|has[A-Z]\\w*|to[A-Z]\\w*|contains\\w*|\\w+Value|size|length|equals
                |hashCode|compareTo|clone|copyOf|of|<init>|iterator|listIterator|stream|parallelStream|forEach|keySet
                |values|entrySet|indexOf|lastIndexOf|peek\\w*|first\\w*|last\\w*|(floor|ceiling|higher|lower)\\w*
                |(sub|head|tail)(List|Map|Set)|charAt|sum|cardinality|nextSetBit|stringPropertyNames)
            """, Pattern.COMMENTS);

        /** Changes its receiver at most. */
        static final Pattern KEEPS_ARGUMENTS =
                Pattern.compile(".*\\.(add|put|append|print|write|format|remove|retain).*");

        static final Pattern COPIES = Pattern.compile("clone|copyOf.*|toArray|toList|collect|of");

        static final Pattern REFLECTS = Pattern.compile("""
            java\\.lang\\.(Class\\.(forName|newInstance)|ClassLoader\\.loadClass|invoke\\.(Method|Var)Handle\\..*
                |reflect\\.(Method\\.invoke|Constructor\\.newInstance|Field\\.set.*))
            |java\\.util\\.ServiceLoader\\..*
            """, Pattern.COMMENTS);
    }

    /** Whether nothing can be changed through a value of the type with this descriptor. */
    public static boolean isImmutable(String type) {
        return !CallSite.isReference(type) || IMMUTABLE.contains(type);
    }

    /** Whether it gives the same in every process of a run, and changes at most what it is given. */
    public static boolean onlyComputes(String name, CallSite call) {
        boolean takesClock = call.method().equals("<init>()V") && name.matches(".*(Random|Date|Calendar)\\.<init>");
        return !takesClock
                && !Names.OBSERVES.matcher(name).matches()
                && Names.COMPUTES.matcher(name).matches();
    }

    /** Whether it may leave a trace outside what it is given. */
    public static boolean acts(String name) {
        return !Names.COMPUTES.matcher(name).matches()
                && !Names.OBSERVES.matcher(name).matches();
    }

    /** Whether it runs code that no class file names. */
    public static boolean reflects(String name) {
        return Names.REFLECTS.matcher(name).matches();
    }

    static boolean onlyReads(String name) {
        return Names.READS.matcher(name).matches();
    }

    /** Notes what the call, which {@code caller} makes, does with its arguments. */
    public static void addFlow(String name, CallSite call, MethodCode caller, Flow flow) {
        if (name.equals("java.lang.System.arraycopy")) {
            flow.change(call.arguments.get(2), caller);
            return;
        }
        boolean returnsArgument = name.startsWith("java.util.Objects.requireNonNull") || call.name.equals("register");
        for (int i = 0; i < call.types.size(); i++) {
            String type = call.types.get(i);
            List<String> argument = call.arguments.get(i);
            if (isImmutable(type) || argument.isEmpty()) {
                continue;
            }
            boolean isReceiver = call.hasReceiver && i == 0;
            boolean kept = !isReceiver
                    && (type.equals(OBJECT)
                            || (call.hasReceiver
                                    && Names.KEEPS_ARGUMENTS.matcher(name).matches()));
            if (!kept && !onlyReads(name)) {
                flow.change(argument, caller);
            }
            if (returnsArgument && type.equals(OBJECT)) {
                flow.link(argument, Kind.SAME, call.result);
            } else if (isReceiver || name.startsWith("java.util.")) {
                addTargets(call, i, flow);
            }
        }
    }

    /** An argument may come out as the result, stay in the receiver, or go to a lambda that is another argument. */
    private static void addTargets(CallSite call, int index, Flow flow) {
        List<String> argument = call.arguments.get(index);
        if (!isImmutable(CallSite.resultOf(call.descriptor))) {
            flow.link(argument, Names.COPIES.matcher(call.name).matches() ? Kind.INSIDE : Kind.PART, call.result);
        }
        for (int other = 0; other < call.types.size(); other++) {
            for (String target : other == index ? List.<String>of() : call.arguments.get(other)) {
                if (call.types.get(other).startsWith("Ljava/util/function/")) {
                    flow.link(argument, Kind.PART, CallSite.inputOf(target));
                } else if (other == 0 && call.hasReceiver) {
                    flow.link(argument, Kind.INSIDE, target);
                }
            }
        }
    }
}
