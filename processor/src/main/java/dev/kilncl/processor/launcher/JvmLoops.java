package dev.kilncl.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.TypeName;
import dev.kilncl.processor.ir.Reducer;
import dev.kilncl.processor.signature.KernelMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/**
 * Writes the loops in which the JVM device calls a kernel. Each is a plain counted loop around a
 * direct call, which the JIT compiler can inline and vectorise. Which index varies fastest is known
 * only once the body has been read, so there is one loop for each.
 */
final class JvmLoops {
  private final ClassName owner;
  private final KernelMethod kernel;
  private final MethodSpec.Builder method;
  private final List<String> arguments = new ArrayList<>();
  private final String work;
  private final String end;
  private final String result;
  private final String fault;

  private JvmLoops(String name, ClassName owner, KernelMethod kernel) {
    this.owner = owner;
    this.kernel = kernel;
    // A variable would hide a class or package of its name.
    NameAllocator names = new NameAllocator();
    Stream.of(owner.topLevelClassName().simpleName(), owner.packageName(), "java", "Math")
        .map(hidden -> hidden.replaceFirst("\\..*", ""))
        .filter(hidden -> !hidden.isEmpty())
        .distinct()
        .forEach(names::newName);
    for (VariableElement parameter : kernel.element().getParameters()) {
      arguments.add(names.newName(parameter.getSimpleName().toString()));
    }
    work = names.newName("work");
    end = names.newName("end");
    result = names.newName("result");
    fault = names.newName("fault");
    method =
        MethodSpec.methodBuilder(name)
            .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
            .addParameter(RuntimeTypes.JVM_WORK, work);
  }

  static MethodSpec of(String name, ClassName owner, KernelMethod kernel) {
    return new JvmLoops(name, owner, kernel).build();
  }

  private MethodSpec build() {
    int indexCount = kernel.spec().indexCount();
    for (int p = kernel.spec().isGroup() ? 1 : indexCount; p < arguments.size(); p++) {
      method.addStatement("$1T $2N = ($1T) $3N.argument($4L)", type(p), arguments.get(p), work, p);
    }
    method.beginControlFlow("while ($N.next())", work);
    for (int p = 0; p < indexCount; p++) {
      method.addStatement("$1T $2N = ($1T) $3N.start($4L)", type(p), arguments.get(p), work, p);
    }
    method.beginControlFlow("try");
    if (kernel.spec().isGroup()) {
      method
          .addStatement("$T $N = $N.item()", type(0), arguments.get(0), work)
          .addStatement(call());
    }
    for (int axis = 0; axis < indexCount; axis++) {
      if (axis == 0 && indexCount > 1) {
        method.beginControlFlow("if ($N.axis() == 0)", work);
      } else if (axis == indexCount - 1 && axis > 0) {
        method.nextControlFlow("else");
      } else if (axis > 0) {
        method.nextControlFlow("else if ($N.axis() == $L)", work, axis);
      }
      loop(axis);
    }
    if (indexCount > 1) {
      method.endControlFlow();
    }
    return method
        .nextControlFlow("catch ($T | $T $N)", RuntimeException.class, Error.class, fault)
        .addStatement(
            "$N.fail($L)",
            work,
            Stream.concat(Stream.of(fault), arguments.stream().limit(indexCount))
                .collect(Collectors.joining(", ")))
        .endControlFlow()
        .endControlFlow()
        .build();
  }

  private CodeBlock call() {
    return CodeBlock.of("$T.$N($L)", owner, kernel.spec().name(), String.join(", ", arguments));
  }

  private void loop(int axis) {
    String index = arguments.get(axis);
    CodeBlock call = call();
    method.addStatement("$1T $2N = ($1T) $3N.end()", type(axis), end, work);
    if (kernel.element().getReturnType().getKind() == TypeKind.VOID) {
      method
          .beginControlFlow("for (; $1N < $2N; $1N++)", index, end)
          .addStatement(call)
          .endControlFlow();
      return;
    }
    TypeName type = TypeName.get(kernel.element().getReturnType());
    method
        .addStatement("$T $N = $L", type, result, call)
        .beginControlFlow("for ($1N++; $1N < $2N; $1N++)", index, end)
        .addStatement("$N = ($T) $L", result, type, fold(call))
        .endControlFlow()
        .addStatement("$N.result($N)", work, result);
  }

  private CodeBlock fold(CodeBlock value) {
    Reducer reducer = kernel.spec().reducer();
    if (reducer == null) {
      return CodeBlock.of("$T.$N($N, $L)", owner, kernel.combine(), result, value);
    }
    return switch (reducer) {
      case MIN -> CodeBlock.of("$T.min($N, $L)", Math.class, result, value);
      case MAX -> CodeBlock.of("$T.max($N, $L)", Math.class, result, value);
      case SUM -> CodeBlock.of("($N + $L)", result, value);
      case PRODUCT -> CodeBlock.of("($N * $L)", result, value);
      case AND -> CodeBlock.of("($N & $L)", result, value);
      case OR -> CodeBlock.of("($N | $L)", result, value);
      case XOR -> CodeBlock.of("($N ^ $L)", result, value);
    };
  }

  private TypeName type(int parameter) {
    return TypeName.get(kernel.element().getParameters().get(parameter).asType());
  }
}
