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
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/**
 * Makes the loops in which the JVM device calls a kernel. Each is a plain counted loop around a
 * direct call, which the JIT compiler can inline and vectorise. Which index varies fastest is known
 * only once the body has been read, so there is one loop for each.
 */
final class JvmLoops {
  private final MethodSpec.Builder method;
  private final ClassName owner;
  private final KernelMethod kernel;
  private final List<String> variables = new ArrayList<>();
  private final List<TypeName> types = new ArrayList<>();
  private final CodeBlock call;
  private final String work;
  private final String arguments;
  private final String indices;
  private final String end;
  private final String result;

  private JvmLoops(String name, ClassName owner, KernelMethod kernel, NameAllocator names) {
    method = MethodSpec.methodBuilder(name);
    this.owner = owner;
    this.kernel = kernel;
    for (VariableElement parameter : kernel.element().getParameters()) {
      variables.add(names.newName(parameter.getSimpleName().toString(), parameter));
      types.add(TypeName.get(parameter.asType()));
    }
    call = CodeBlock.of("$T.$N($L)", owner, kernel.spec().name(), String.join(", ", variables));
    work = names.newName("work", "work");
    arguments = names.newName("arguments", "arguments");
    indices = names.newName("indices", "indices");
    end = names.newName("end", "end");
    result = names.newName("result", "result");
  }

  /** Returns the method with a kernel's loops, whose variables {@code names} hands out. */
  static MethodSpec of(String name, ClassName owner, KernelMethod kernel, NameAllocator names) {
    return new JvmLoops(name, owner, kernel, names).build();
  }

  private MethodSpec build() {
    method
        .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
        .addParameter(RuntimeTypes.JVM_WORK, work)
        .addParameter(Object[].class, arguments)
        .addParameter(long[].class, indices);
    int indexCount = kernel.spec().indexCount();
    for (int p = 0; p < variables.size(); p++) {
      method.addStatement(
          "$1T $2N = ($1T) $3N[$4L]",
          types.get(p),
          variables.get(p),
          p < indexCount ? indices : arguments,
          p);
    }
    if (kernel.spec().isGroup()) {
      return method.addStatement(call).build();
    }
    method.beginControlFlow("try");
    for (int axis = 0; axis < indexCount; axis++) {
      if (axis == 0 && indexCount > 1) {
        method.beginControlFlow("if ($N.axis() == 0)", work);
      } else if (axis == indexCount - 1 && axis > 0) {
        method.nextControlFlow("else");
      } else if (axis > 0) {
        method.nextControlFlow("else if ($N.axis() == $L)", work, axis);
      }
      addLoop(axis);
    }
    if (indexCount > 1) {
      method.endControlFlow();
    }
    method.nextControlFlow("finally");
    for (int p = 0; p < indexCount; p++) {
      method.addStatement("$N[$L] = $N", indices, p, variables.get(p));
    }
    return method.endControlFlow().build();
  }

  private void addLoop(int axis) {
    String index = variables.get(axis);
    method.addStatement("$1T $2N = ($1T) $3N.end()", types.get(axis), end, work);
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
        .addStatement("$N = ($T) $L", result, type, fold())
        .endControlFlow()
        .addStatement("$N.result($N)", work, result);
  }

  private CodeBlock fold() {
    Reducer reducer = kernel.spec().reducer();
    if (reducer == null) {
      return invoke(owner, kernel.combine());
    }
    return switch (reducer) {
      case MIN -> invoke(ClassName.get(Math.class), "min");
      case MAX -> invoke(ClassName.get(Math.class), "max");
      case SUM -> infix("+");
      case PRODUCT -> infix("*");
      case AND -> infix("&");
      case OR -> infix("|");
      case XOR -> infix("^");
    };
  }

  private CodeBlock invoke(ClassName type, String name) {
    return CodeBlock.of("$T.$N($N, $L)", type, name, result, call);
  }

  private CodeBlock infix(String operator) {
    return CodeBlock.of("($N $L $L)", result, operator, call);
  }
}
