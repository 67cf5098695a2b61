package dev.offload.internal.runtime.code;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.code.classfile.Instructions;
import dev.offload.internal.runtime.code.classfile.MethodCode;
import dev.offload.internal.runtime.code.classfile.MethodCode.StaticUse;
import java.lang.reflect.Array;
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
}
