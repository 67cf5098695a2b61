package dev.offload.internal.runtime.code.classfile;

import dev.offload.internal.runtime.code.classfile.Flow.Kind;
import java.util.List;
import java.util.Map;
import javassist.bytecode.BootstrapMethodsAttribute.BootstrapMethod;
import javassist.bytecode.ClassFile;
import javassist.bytecode.CodeIterator;
import javassist.bytecode.ConstPool;
import javassist.bytecode.MethodInfo;
import javassist.bytecode.Opcode;

/** Reads a method's instructions once, from the top, and notes what they call and where references go. */
final class MethodScanner {
    private final OperandStack stack = new OperandStack();
    private final MethodCode method;
    private final ClassFile file;
    private final ConstPool pool;
    private final CodeIterator code;
    private int at;

    private MethodScanner(ClassCode owner, ClassFile file, MethodInfo info) {
        method = new MethodCode(owner, info.getName() + info.getDescriptor());
        this.file = file;
        pool = file.getConstPool();
        code = info.getCodeAttribute().iterator();
    }

    static MethodCode scan(ClassCode owner, ClassFile file, MethodInfo info) {
        return new MethodScanner(owner, file, info).scan(info.isStaticInitializer());
    }

    private MethodCode scan(boolean keepsStatements) {
        boolean fromAbove = true;
        boolean simple = true;
        for (int start = 0; code.hasNext(); ) {
            at = Instructions.next(code);
            int opcode = code.byteAt(at);
            stack.arriveAt(at, fromAbove);
            if (opcode == Opcode.WIDE) {
                step(code.byteAt(at + 1), code.u16bitAt(at + 2));
            } else {
                step(opcode, opcode == Opcode.ALOAD || opcode == Opcode.ASTORE ? code.byteAt(at + 1) : 0);
            }
            Map<String, Integer> jumps = Instructions.jumpsAt(code, at);
            for (int target : jumps.values()) {
                stack.jumpTo(target);
            }
            fromAbove = Instructions.fallsThrough(opcode);
            simple &= fromAbove && jumps.isEmpty() && !Instructions.usesLocal(opcode);
            if (keepsStatements && stack.isEmpty()) {
                method.statements.add(new MethodCode.Statement(start, code.lookAhead(), simple));
                start = code.lookAhead();
                simple = true;
            }
        }
        return method;
    }

    private void step(int opcode, int slot) {
        int constant = Instructions.constantAt(code, at);
        switch (opcode) {
            case Opcode.ALOAD -> stack.push(List.of(method.local(slot)));
            case Opcode.ALOAD_0, Opcode.ALOAD_1, Opcode.ALOAD_2, Opcode.ALOAD_3 ->
                step(Opcode.ALOAD, opcode - Opcode.ALOAD_0);
            case Opcode.ASTORE -> link(stack.pop(), Kind.SAME, method.local(slot));
            case Opcode.ASTORE_0, Opcode.ASTORE_1, Opcode.ASTORE_2, Opcode.ASTORE_3 ->
                step(Opcode.ASTORE, opcode - Opcode.ASTORE_0);
            case Opcode.ARETURN -> link(stack.pop(), Kind.SAME, method.result());
            case Opcode.LDC, Opcode.LDC_W -> stack.push(literal(constant));
            case Opcode.DUP, Opcode.DUP_X1, Opcode.DUP_X2, Opcode.DUP2, Opcode.DUP2_X1, Opcode.DUP2_X2 ->
                stack.duplicate(1 + (opcode - Opcode.DUP) / 3, (opcode - Opcode.DUP) % 3);
            case Opcode.SWAP -> {
                stack.duplicate(1, 1);
                stack.pop();
            }
            case Opcode.NEW -> make(0);
            case Opcode.NEWARRAY, Opcode.ANEWARRAY -> make(1);
            case Opcode.MULTIANEWARRAY -> make(code.byteAt(at + 3));
            case Opcode.CHECKCAST -> cast(pool.getClassInfo(constant));
            case Opcode.AALOAD -> {
                stack.pop();
                link(stack.pop(), Kind.PART, here());
                stack.push(List.of(here()));
            }
            case Opcode.AASTORE -> storeElement(stack.pop());
            case Opcode.IASTORE, Opcode.FASTORE, Opcode.BASTORE, Opcode.CASTORE, Opcode.SASTORE ->
                storeElement(stack.pop("I"));
            case Opcode.LASTORE, Opcode.DASTORE -> storeElement(stack.pop("J"));
            case Opcode.GETSTATIC, Opcode.PUTSTATIC, Opcode.GETFIELD, Opcode.PUTFIELD -> useField(opcode, constant);
            case Opcode.INVOKEVIRTUAL, Opcode.INVOKEINTERFACE -> call(ConstPool.REF_invokeVirtual, constant);
            case Opcode.INVOKESPECIAL -> call(ConstPool.REF_invokeSpecial, constant);
            case Opcode.INVOKESTATIC -> call(ConstPool.REF_invokeStatic, constant);
            case Opcode.INVOKEDYNAMIC -> callDynamic(constant);
            default -> stack.grow(Opcode.STACK_GROW[opcode]);
        }
    }

    private List<String> literal(int constant) {
        return switch (pool.getTag(constant)) {
            case ConstPool.CONST_String -> List.of(Flow.TEXT + pool.getStringInfo(constant));
            case ConstPool.CONST_Class -> List.of(Flow.CLASS + pool.getClassInfo(constant));
            default -> List.of();
        };
    }

    private void make(int dimensions) {
        stack.grow(-dimensions);
        stack.push(List.of(here()));
    }

    private void cast(String className) {
        if (PlatformCalls.isImmutable("L" + className.replace('.', '/') + ";")) {
            stack.pop();
            stack.grow(1);
        }
    }

    private void storeElement(List<String> value) {
        stack.pop();
        for (String array : stack.pop()) {
            method.changed.add(array);
            link(value, Kind.INSIDE, array);
        }
    }

    private void useField(int opcode, int index) {
        String name = pool.getFieldrefName(index);
        String type = pool.getFieldrefType(index);
        ClassCode named = method.owner.find(pool.getFieldrefClassName(index));
        ClassCode owner = named == null ? ClassCode.of(Object.class) : named.ownerOfField(name);
        String field = Flow.field(owner.type, name);
        if ((opcode == Opcode.GETSTATIC || opcode == Opcode.PUTSTATIC) && !owner.isPlatform) {
            method.statics.add(new MethodCode.StaticUse(at, owner, name, type, opcode == Opcode.PUTSTATIC));
        }
        switch (opcode) {
            case Opcode.GETSTATIC -> stack.push(type, field);
            case Opcode.PUTSTATIC -> link(stack.pop(type), Kind.SAME, field);
            case Opcode.GETFIELD -> {
                List<String> object = stack.pop();
                method.fieldsRead.add(field);
                if (PlatformCalls.isImmutable(type)) {
                    stack.push(type, field);
                } else {
                    link(object, Kind.PART, here());
                    stack.push(List.of(field, here()));
                }
            }
            default -> {
                link(stack.pop(type), Kind.SAME, field);
                method.changed.addAll(stack.pop());
            }
        }
    }

    private void call(int kind, int index) {
        CallSite call = note(kind, index);
        call.arguments.addAll(stack.pop(call.types));
        stack.push(CallSite.resultOf(call.descriptor), call.result);
    }

    private void callDynamic(int index) {
        String descriptor = pool.getInvokeDynamicType(index);
        String made = CallSite.resultOf(descriptor);
        List<List<String>> captured = stack.pop(CallSite.parametersOf(descriptor));
        BootstrapMethod bootstrap = Instructions.bootstrapOf(file, pool.getInvokeDynamicBootstrap(index));
        String factory = pool.getClassInfo(pool.getMemberClass(pool.getMethodHandleIndex(bootstrap.methodRef)));
        if (factory.equals("java.lang.invoke.LambdaMetafactory")) {
            int body = bootstrap.arguments[1];
            note(pool.getMethodHandleKind(body), pool.getMethodHandleIndex(body))
                    .capture(captured, made.substring(1, made.length() - 1).replace('/', '.'));
        }
        stack.push(made, here());
    }

    private CallSite note(int kind, int member) {
        int nameAndType = pool.getMemberNameAndType(member);
        CallSite call = new CallSite(
                method.owner,
                at,
                kind,
                pool.getClassInfo(pool.getMemberClass(member)),
                pool.getUtf8Info(pool.getNameAndTypeName(nameAndType)),
                pool.getUtf8Info(pool.getNameAndTypeDescriptor(nameAndType)),
                here());
        method.calls.add(call);
        return call;
    }

    private void link(List<String> from, Kind kind, String to) {
        for (String holder : from) {
            method.edges.add(new Flow.Edge(holder, kind, to));
        }
    }

    private String here() {
        return method.id + "@" + at;
    }
}
