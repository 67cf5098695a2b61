package dev.offload.internal.runtime.code.classfile;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javassist.bytecode.AccessFlag;
import javassist.bytecode.CodeAttribute;
import javassist.bytecode.MethodInfo;

/** What one method's body does. It does not change once it is scanned. */
public final class MethodCode {
    /** A read or an assignment of a static field, whose {@code owner} declares it. */
    public record StaticUse(int at, ClassCode owner, String name, String type, boolean assigns) {
        public String holder() {
            return Flow.field(owner.type, name);
        }
    }

    /** The code between two points at which the stack is empty. A simple one has no jump and uses no local. */
    public record Statement(int from, int to, boolean isSimple) {}

    public final ClassCode owner;
    /** Its name and descriptor. */
    public final String signature;

    final String id;
    public final List<CallSite> calls = new ArrayList<>();
    public final List<StaticUse> statics = new ArrayList<>();
    public final Set<String> fieldsRead = new HashSet<>();
    final List<Flow.Edge> edges = new ArrayList<>();
    /** The holders whose elements or fields it sets. */
    final Set<String> changed = new HashSet<>();
    /** Only of a static initializer. */
    public final List<Statement> statements = new ArrayList<>();

    public MethodCode(ClassCode owner, String nameAndDescriptor) {
        this.owner = owner;
        signature = nameAndDescriptor;
        id = owner.type.getName() + "." + nameAndDescriptor;
    }

    public String local(int slot) {
        return id + " " + slot;
    }

    public String result() {
        return id + Flow.RESULT;
    }

    public CodeAttribute body() {
        return declaration().getCodeAttribute();
    }

    public boolean isStatic() {
        return (declaration().getAccessFlags() & AccessFlag.STATIC) != 0;
    }

    public boolean isBridge() {
        return (declaration().getAccessFlags() & AccessFlag.BRIDGE) != 0;
    }

    public Statement statementAt(int at) {
        int low = 0;
        for (int high = statements.size() - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (at < statements.get(middle).to()) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return statements.get(low);
    }

    /** The calls and the uses of static fields in some of its statements, as a method. */
    public MethodCode only(List<Statement> wanted) {
        MethodCode part = new MethodCode(owner, signature);
        BitSet offsets = new BitSet();
        wanted.forEach(statement -> offsets.set(statement.from(), statement.to()));
        calls.stream().filter(call -> offsets.get(call.at)).forEach(part.calls::add);
        statics.stream().filter(use -> offsets.get(use.at())).forEach(part.statics::add);
        return part;
    }

    public boolean uses(String holder, boolean assigns) {
        for (StaticUse use : statics) {
            if (use.assigns() == assigns && use.holder().equals(holder)) {
                return true;
            }
        }
        return false;
    }

    private MethodInfo declaration() {
        return requireNonNull(owner.methods().get(signature));
    }
}
