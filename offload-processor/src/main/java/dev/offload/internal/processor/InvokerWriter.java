package dev.offload.internal.processor;

import static javax.lang.model.element.Modifier.FINAL;
import static javax.lang.model.element.Modifier.PRIVATE;
import static javax.lang.model.element.Modifier.PUBLIC;
import static javax.lang.model.element.Modifier.STATIC;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.offload.TaskContext;
import dev.offload.spi.TaskInvoker;
import dev.offload.spi.TaskSignature;
import dev.offload.spi.TaskSignature.Form;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.type.TypeKind;

/** Writes the class inside a stub through which a rank calls the tasks. */
final class InvokerWriter {
    static final String CLASS_NAME = "GeneratedInvoker";

    private InvokerWriter() {}

    static TypeSpec write(ClassName owner, List<TaskDeclaration> tasks) {
        return TypeSpec.classBuilder(CLASS_NAME)
                .addModifiers(PRIVATE, STATIC, FINAL)
                .addSuperinterface(TaskInvoker.class)
                .addMethod(invoke(owner, tasks))
                .addMethod(signature(tasks))
                .addMethods(tasks.stream().map(task -> adapter(owner, task)).toList())
                .build();
    }

    private static MethodSpec invoke(ClassName owner, List<TaskDeclaration> tasks) {
        MethodSpec.Builder invoke = MethodSpec.methodBuilder("invoke")
                .addAnnotation(Override.class)
                .addModifiers(PUBLIC)
                .addParameter(int.class, "index");
        invoke.beginControlFlow("switch (index)");
        for (TaskDeclaration task : tasks) {
            invoke.addStatement("case $L: return $L(context, arguments)", task.index(), adapterName(task));
        }
        invoke.addStatement(
                "default: throw new $T($S + index)", IllegalArgumentException.class, owner + " has no task number ");
        return withInvokerSignature(invoke.endControlFlow());
    }

    private static MethodSpec signature(List<TaskDeclaration> tasks) {
        MethodSpec.Builder signature = MethodSpec.methodBuilder("signature")
                .addAnnotation(Override.class)
                .addModifiers(PUBLIC)
                .returns(TaskSignature.class)
                .addParameter(int.class, "index")
                .beginControlFlow("switch (index)");
        for (TaskDeclaration task : tasks) {
            if (task.result().form() != Form.VALUE
                    || !task.stubParameters().stream().allMatch(TaskParameter::isPlain)) {
                List<CodeBlock> parts = new ArrayList<>(List.of(task.result().description()));
                task.stubParameters().forEach(parameter -> parts.add(parameter.description()));
                signature.addStatement(
                        "case $L: return new $T($L)", task.index(), TaskSignature.class, CodeBlock.join(parts, ",\n"));
            }
        }
        return signature
                .addStatement("default: return $T.PLAIN", TaskSignature.class)
                .endControlFlow()
                .build();
    }

    /** A method of its own can declare the task's type variables. No cast to an erasure satisfies two bounds. */
    private static MethodSpec adapter(ClassName owner, TaskDeclaration task) {
        MethodSpec.Builder adapter = MethodSpec.methodBuilder(adapterName(task))
                .addModifiers(PRIVATE, STATIC)
                .addTypeVariables(task.typeVariables());
        CodeBlock call = CodeBlock.of("$T.$L$L($L)", owner, typeArguments(task), task.methodName(), arguments(task));
        if (task.method().getReturnType().getKind() == TypeKind.VOID) {
            adapter.addStatement(call).addStatement("return null");
        } else {
            adapter.addStatement("return $L", call);
        }
        return withInvokerSignature(adapter);
    }

    private static MethodSpec withInvokerSignature(MethodSpec.Builder method) {
        return method.addParameter(TaskContext.class, "context")
                .addParameter(Object[].class, "arguments")
                .returns(Object.class)
                .addException(Throwable.class)
                .build();
    }

    private static String adapterName(TaskDeclaration task) {
        return task.methodName() + "_" + task.index();
    }

    private static CodeBlock typeArguments(TaskDeclaration task) {
        if (task.typeVariables().isEmpty()) {
            return CodeBlock.of("");
        }
        return task.typeVariables().stream()
                .map(variable -> CodeBlock.of("$T", variable))
                .collect(CodeBlock.joining(", ", "<", ">"));
    }

    /** Each is cast to exactly the declared type, so that the call picks the task and not an overload of it. */
    private static CodeBlock arguments(TaskDeclaration task) {
        List<CodeBlock> arguments = new ArrayList<>();
        if (task.takesContext()) {
            arguments.add(CodeBlock.of("context"));
        }
        for (int i = 0; i < task.parameters().size(); i++) {
            TypeName type = TypeName.get(task.parameters().get(i).asType());
            arguments.add(CodeBlock.of("($T) arguments[$L]", type, i));
        }
        return CodeBlock.join(arguments, ", ");
    }
}
