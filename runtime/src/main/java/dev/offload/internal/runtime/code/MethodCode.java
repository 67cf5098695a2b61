package dev.offload.internal.runtime.code;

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
final class MethodCode {
    /** A read or an assignment of a static field, whose {@code owner} declares it. */
    record StaticUse(int at, ClassCode owner, String name, String type, boolean assigns) {
        String holder() {
            return Flow.field(owner.type, name);
        }
    }

    /** The code between two points at which the stack is empty. A simple one has no jump and uses no local. */
    record Statement(int from, int to, boolean isSimple) {}

    final ClassCode owner;
    /** Its name and descriptor. */
    final String signature;

    final String id;
    final List<CallSite> calls = new ArrayList<>();
    final List<StaticUse> statics = new ArrayList<>();
    final Set<String> fieldsRead = new HashSet<>();
    final List<Flow.Edge> edges = new ArrayList<>();
    /** The holders whose elements or fields it sets. */
    final Set<String> changed = new HashSet<>();
    /** Only of a static initializer. */
    final List<Statement> statements = new ArrayList<>();

    MethodCode(ClassCode owner, String nameAndDescriptor) {
        this.owner = owner;
        signature = nameAndDescriptor;
        id = owner.type.getName() + "." + nameAndDescriptor;
    }

    String local(int slot) {
        return id + " " + slot;
    }

    String result() {
        return id + Flow.RESULT;
    }

    CodeAttribute body() {
        return declaration().getCodeAttribute();
    }

    boolean isStatic() {
        return (declaration().getAccessFlags() & AccessFlag.STATIC) != 0;
    }

    boolean isBridge() {
        return (declaration().getAccessFlags() & AccessFlag.BRIDGE) != 0;
    }

    Statement statementAt(int at) {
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
    MethodCode only(List<Statement> wanted) {
        MethodCode part = new MethodCode(owner, signature);
        BitSet offsets = new BitSet();
        wanted.forEach(statement -> offsets.set(statement.from(), statement.to()));
        calls.stream().filter(call -> offsets.get(call.at)).forEach(part.calls::add);
        statics.stream().filter(use -> offsets.get(use.at())).forEach(part.statics::add);
        return part;
    }

    boolean uses(String holder, boolean assigns) {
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
