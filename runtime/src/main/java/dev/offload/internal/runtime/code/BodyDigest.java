package dev.offload.internal.runtime.code;

import dev.offload.internal.runtime.code.classfile.ClassCode;
import dev.offload.internal.runtime.code.classfile.CodeHash;
import dev.offload.internal.runtime.code.classfile.Instructions;
import dev.offload.internal.runtime.code.classfile.MethodCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javassist.bytecode.AccessFlag;
import javassist.bytecode.ClassFile;
import javassist.bytecode.CodeAttribute;
import javassist.bytecode.CodeIterator;
import javassist.bytecode.ConstPool;
import javassist.bytecode.ExceptionTable;
import javassist.bytecode.MethodInfo;
import javassist.bytecode.Opcode;
import org.jspecify.annotations.Nullable;

/**
 * The hash of a method's body, without what an edit elsewhere in its class changes: the numbers of lambdas, classes and
 * enum cases, the width of an index in the constant pool, and so the offsets of jumps.
 */
final class BodyDigest extends CodeHash {
    private static final Pattern NUMBERING = Pattern.compile("lambda\\$\\S*|\\$\\d+");
    private static final String SWITCH_MAP = "$SwitchMap$";

    private final List<String> unnamedClasses = new ArrayList<>();

    private BodyDigest(Class<?> neighbour) {
        super(neighbour);
    }

    /** Is 0 if the task has no class file. */
    static long of(Entry task, List<Entry> nestedTasks) {
        MethodCode body = task.body();
        if (body == null) {
            return 0;
        }
        long sum = of(body);
        for (Entry nested : nestedTasks) {
            MethodCode called = nested.body();
            // In any order, which helpers decide.
            sum += called == null ? 0 : of(called);
        }
        return sum;
    }

    private static long of(MethodCode method) {
        BodyDigest digest = new BodyDigest(method.owner.type);
        MethodInfo wanted = method.owner.methods().get(method.signature);
        digest.addMethods(method.owner.type.getName(), candidate -> candidate.equals(wanted));
        return digest.hash.getAsLong();
    }

    @Override
    @Nullable
    public ClassFile read(String className) {
        ClassCode found = ClassCode.of(neighbour).find(className);
        return found == null ? null : found.file();
    }

    @Override
    public void addName(String name) {
        hash.putString(name.indexOf('$') < 0 ? name : NUMBERING.matcher(name).replaceAll("\\$"));
    }

    @Override
    public void addClass(String name) {
        addName(name);
        ClassFile file = isUnnamed(name) ? read(name) : null;
        // The one synthetic class has the switch maps of all methods.
        if (file == null || (file.getAccessFlags() & AccessFlag.SYNTHETIC) != 0) {
            return;
        }
        if (!unnamedClasses.contains(name)) {
            unnamedClasses.add(name);
            addMethods(name, method -> !method.getName().contains(LAMBDA_PREFIX));
        }
        hash.putInt(unnamedClasses.indexOf(name));
    }

    @Override
    public void addCode(ClassFile file, CodeAttribute body) {
        int[] numbers = numberInstructions(body);
        ConstPool pool = file.getConstPool();
        List<Map<String, String>> switchMaps = new ArrayList<>();
        int previous = Opcode.NOP;
        for (CodeIterator code = body.iterator(); code.hasNext(); ) {
            int at = Instructions.next(code);
            int opcode = code.byteAt(at);
            int constant = Instructions.constantAt(code, at);
            boolean isSwitch = Instructions.isSwitch(opcode);
            hash.putInt(opcode == Opcode.LDC_W ? Opcode.LDC : isSwitch ? Opcode.LOOKUPSWITCH : opcode);
            if (constant != 0) {
                addConstant(file, constant);
            }
            if (opcode == Opcode.GETSTATIC && pool.getFieldrefName(constant).startsWith(SWITCH_MAP)) {
                switchMaps.add(casesIn(pool.getFieldrefClassName(constant), pool.getFieldrefName(constant)));
            }
            Map<String, Integer> jumps = Instructions.jumpsAt(code, at);
            boolean isOverEnum = isSwitch && previous == Opcode.IALOAD && !switchMaps.isEmpty();
            addJumps(jumps, isOverEnum ? switchMaps.remove(switchMaps.size() - 1) : Map.of(), numbers);
            for (int operand = at + (constant != 0 ? 3 : 1); jumps.isEmpty() && operand < code.lookAhead(); operand++) {
                hash.putInt(code.byteAt(operand));
            }
            previous = opcode;
        }
        ExceptionTable table = body.getExceptionTable();
        for (int i = 0; i < table.size(); i++) {
            hash.putInts(new int[] {numbers[table.startPc(i)], numbers[table.endPc(i)], numbers[table.handlerPc(i)]});
            addCatchType(file, table, i);
        }
    }

    private void addJumps(Map<String, Integer> jumps, Map<String, String> caseNames, int[] numbers) {
        Map<String, Integer> named = new TreeMap<>();
        for (Map.Entry<String, Integer> jump : jumps.entrySet()) {
            named.put(caseNames.getOrDefault(jump.getKey(), jump.getKey()), numbers[jump.getValue()]);
        }
        for (Map.Entry<String, Integer> jump : named.entrySet()) {
            hash.putString(jump.getKey()).putInt(jump.getValue());
        }
    }

    /** Javac fills a switch map with statements of the form {@code map[Colour.RED.ordinal()] = 1}. */
    private Map<String, String> casesIn(String className, String map) {
        Map<String, String> names = new HashMap<>();
        ClassFile file = read(className);
        MethodInfo initializer = file == null ? null : file.getStaticInitializer();
        if (initializer == null) {
            return names;
        }
        String array = "";
        String constant = "";
        for (CodeIterator code = initializer.getCodeAttribute().iterator(); code.hasNext(); ) {
            int at = Instructions.next(code);
            Number key = Instructions.numberAt(code, at);
            if (code.byteAt(at) == Opcode.GETSTATIC) {
                array = constant;
                constant = initializer.getConstPool().getFieldrefName(Instructions.constantAt(code, at));
            } else if (key != null && array.equals(map)) {
                names.put(key.toString(), constant);
            }
        }
        return names;
    }

    /** By offset, how many instructions come before. */
    private static int[] numberInstructions(CodeAttribute body) {
        int[] numbers = new int[body.getCodeLength() + 1];
        int count = 0;
        for (CodeIterator code = body.iterator(); code.hasNext(); ) {
            numbers[Instructions.next(code)] = count++;
        }
        numbers[body.getCodeLength()] = count;
        return numbers;
    }
}
