package dev.offload.internal.runtime.code;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.code.classfile.ClassCode;
import dev.offload.internal.runtime.code.classfile.MethodCode;
import dev.offload.internal.runtime.code.classfile.MethodCode.Statement;
import dev.offload.internal.runtime.code.classfile.Program;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javassist.bytecode.ClassFile;
import javassist.bytecode.CodeIterator;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a rank has in a static field, by running the statements of the initializer that bear on it in copies of the
 * program's classes. It runs nothing that could be noticed, or that could give another value each time.
 */
final class SecondRun {
    private final StaticField field;
    private final Program program;
    private final @Nullable MethodCode getter;
    private final @Nullable MethodCode initializer;
    private final List<Statement> statements;

    /** @param getter null, or a static method without parameters that fills the field at its first call */
    SecondRun(StaticField field, Program program, @Nullable MethodCode getter) {
        this.field = field;
        this.program = program;
        this.getter = getter;
        initializer = field.owner.initializer();
        statements = initializer == null ? List.of() : initializer.statements;
    }

    /** Null if it cannot be found. */
    @Nullable
    InitialValue value() {
        List<Statement> needless = needlessStatements();
        List<Statement> needed = new ArrayList<>(statements);
        needed.removeAll(needless);
        if (!new Behaviour(reachOf(needed).add(getter)).onlyComputes()) {
            return null;
        }
        try {
            ClassLoader copies = new Copies(program, field.owner, without(needless, field.owner));
            Field copy = copies.loadClass(field.owner.type.getName()).getDeclaredField(field.reflected.getName());
            copy.setAccessible(true);
            return getter == null ? new InitialValue(copy.get(null)) : filledBy(getter, copy, copies);
        } catch (ReflectiveOperationException | IOException | LinkageError | VirtualMachineError | AssertionError e) {
            return null;
        }
    }

    /** Null if a second call changes it again, as with a counter. */
    private static @Nullable InitialValue filledBy(MethodCode getter, Field copy, ClassLoader copies)
            throws ReflectiveOperationException {
        Method method = copies.loadClass(getter.owner.type.getName())
                .getDeclaredMethod(getter.signature.substring(0, getter.signature.indexOf('(')));
        method.setAccessible(true);
        method.invoke(null);
        Object first = copy.get(null);
        method.invoke(null);
        return Objects.equals(first, copy.get(null)) ? new InitialValue(first) : null;
    }

    /** Those that share no static field with what is wanted, not even by way of others. */
    private List<Statement> needlessStatements() {
        List<Statement> needless = new ArrayList<>(statements);
        List<Set<String>> used = new ArrayList<>();
        needless.forEach(statement -> used.add(staticsIn(reachOf(List.of(statement)))));
        Set<String> wanted = staticsIn(reachOf(List.of()).add(getter));
        wanted.add(field.holder);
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

    private static Set<String> staticsIn(Reach reach) {
        Behaviour code = new Behaviour(reach);
        Set<String> holders = new HashSet<>(code.staticsRead.keySet());
        holders.addAll(code.staticsAssigned.keySet());
        return holders;
    }

    private Reach reachOf(List<Statement> some) {
        Reach reach = new Reach(program, true);
        return initializer == null ? reach : reach.addInPlaceOf(initializer, initializer.only(some));
    }

    private static byte[] without(List<Statement> statements, ClassCode owner) throws IOException {
        ClassFile file = requireNonNull(ClassCode.read(owner.type, owner.type.getName()));
        for (Statement statement : statements) {
            CodeIterator code = file.getStaticInitializer().getCodeAttribute().iterator();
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
