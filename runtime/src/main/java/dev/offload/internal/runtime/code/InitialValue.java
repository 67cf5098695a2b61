package dev.offload.internal.runtime.code;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.code.MethodCode.Statement;
import dev.offload.internal.runtime.code.MethodCode.StaticUse;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javassist.bytecode.ClassFile;
import javassist.bytecode.CodeAttribute;
import javassist.bytecode.CodeIterator;
import javassist.bytecode.FieldInfo;
import javassist.bytecode.Opcode;
import org.jspecify.annotations.Nullable;

/** What a static field holds on a rank, where only its class's initializer has set it. */
record InitialValue(@Nullable Object value) {

    /**
     * Null unless the field starts as a literal or as its type's default.
     *
     * @param initializer all that the initializer of the field's class does
     */
    static @Nullable InitialValue ofConstant(StaticField field, Behaviour initializer) {
        MethodCode own = field.owner.initializer();
        Set<MethodCode> assigners = initializer.assignersOf(field.holder);
        if (assigners.isEmpty()) {
            return ofUnassigned(field);
        }
        if (own == null || !assigners.equals(Set.of(own))) {
            return null;
        }
        List<StaticUse> assignments = own.statics.stream()
                .filter(use -> use.assigns() && use.holder().equals(field.holder))
                .toList();
        int at = assignments.get(0).at();
        CodeAttribute body = own.body();
        CodeIterator code = body.iterator();
        code.move(own.statementAt(at).from());
        int first = Instructions.next(code);
        if (assignments.size() > 1
                || code.lookAhead() != at
                || !Instructions.alwaysPasses(body, at, body.getCodeLength())) {
            return null;
        }
        int opcode = code.byteAt(first);
        Object literal = opcode >= Opcode.LDC && opcode <= Opcode.LDC2_W
                ? body.getConstPool().getLdcValue(Instructions.constantAt(code, first))
                : Instructions.numberAt(code, first);
        return literal == null && opcode != Opcode.ACONST_NULL ? null : ofLiteral(field, literal);
    }

    /**
     * Runs the statements of the initializer that bear on the field, in copies of the program's classes. Null if that
     * could be noticed, or could give another value each time.
     */
    static @Nullable InitialValue ofSecondRun(StaticField field, Program program) {
        MethodCode initializer = field.owner.initializer();
        if (initializer == null) {
            return null;
        }
        List<Statement> needless = needlessFor(field, initializer, program);
        List<Statement> needed = new ArrayList<>(initializer.statements);
        needed.removeAll(needless);
        if (!behaviourOf(needed, initializer, program).onlyComputes()) {
            return null;
        }
        try {
            ClassLoader copies = new Copies(program, field.owner, without(needless, field.owner));
            Field copy = copies.loadClass(field.owner.type.getName()).getDeclaredField(field.reflected.getName());
            copy.setAccessible(true);
            return new InitialValue(copy.get(null));
        } catch (ReflectiveOperationException | IOException | LinkageError | VirtualMachineError | AssertionError e) {
            return null;
        }
    }

    private static InitialValue ofUnassigned(StaticField field) {
        ClassFile file = requireNonNull(field.owner.file());
        for (FieldInfo info : file.getFields()) {
            if (info.getName().equals(field.reflected.getName()) && info.getConstantValue() != 0) {
                return ofLiteral(field, file.getConstPool().getLdcValue(info.getConstantValue()));
            }
        }
        return new InitialValue(Array.get(Array.newInstance(field.reflected.getType(), 1), 0));
    }

    /** A class file has an int for each smaller type. Of those, only these two read differently. */
    private static InitialValue ofLiteral(StaticField field, @Nullable Object literal) {
        if (literal instanceof Integer number && field.type.equals("Z")) {
            return new InitialValue(number != 0);
        } else if (literal instanceof Integer number && field.type.equals("C")) {
            return new InitialValue((char) number.intValue());
        }
        return new InitialValue(literal);
    }

    /** Those that share no static field with the wanted one's statements, not even by way of others. */
    private static List<Statement> needlessFor(StaticField field, MethodCode initializer, Program program) {
        List<Statement> needless = new ArrayList<>(initializer.statements);
        List<Set<String>> used = new ArrayList<>();
        for (Statement statement : needless) {
            Behaviour code = behaviourOf(List.of(statement), initializer, program);
            Set<String> holders = new HashSet<>(code.staticsRead.keySet());
            holders.addAll(code.staticsAssigned.keySet());
            used.add(holders);
        }
        Set<String> wanted = new HashSet<>(Set.of(field.holder));
        for (int before = -1; before != needless.size(); ) {
            before = needless.size();
            for (int i = needless.size() - 1; i >= 0; i--) {
                if (!needless.get(i).isSimple() || !Collections.disjoint(wanted, used.get(i))) {
                    needless.remove(i);
                    wanted.addAll(used.remove(i));
                }
            }
        }
        return needless;
    }

    private static Behaviour behaviourOf(List<Statement> statements, MethodCode initializer, Program program) {
        return new Behaviour(new Reach(program, true).addInPlaceOf(initializer, initializer.only(statements)));
    }

    private static byte[] without(List<Statement> statements, ClassCode owner) throws IOException {
        ClassFile file = requireNonNull(ClassCode.read(owner.type, owner.type.getName()));
        CodeIterator code = file.getStaticInitializer().getCodeAttribute().iterator();
        for (Statement statement : statements) {
            // Zero is the instruction that does nothing.
            code.write(new byte[statement.to() - statement.from()], statement.from());
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        file.write(new DataOutputStream(bytes));
        return bytes.toByteArray();
    }

    /** Defines the program's classes anew, one of them from other bytes. */
    private static final class Copies extends ClassLoader {
        private final Program program;
        private final ClassCode edited;
        private final byte[] editedBytes;

        Copies(Program program, ClassCode edited, byte[] editedBytes) {
            super(edited.type.getClassLoader());
            this.program = program;
            this.edited = edited;
            this.editedBytes = editedBytes;
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            Class<?> original = getParent().loadClass(name);
            if (!program.owns(ClassCode.of(original))) {
                return original;
            }
            byte[] bytes = original.equals(edited.type) ? editedBytes : ClassCode.bytesOf(original, name);
            if (bytes == null) {
                throw new ClassNotFoundException(name);
            }
            return defineClass(name, bytes, 0, bytes.length, original.getProtectionDomain());
        }
    }
}
