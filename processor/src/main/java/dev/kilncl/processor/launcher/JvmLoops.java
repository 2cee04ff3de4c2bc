package dev.kilncl.processor.launcher;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.TypeName;
import dev.kilncl.processor.ir.Reducer;
import dev.kilncl.processor.signature.KernelHolder;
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
  /** What the loops write to call the kernel and its combiner. */
  record Callees(CodeBlock kernel, CodeBlock combiner) {}

  private final MethodSpec.Builder method;
  private final KernelHolder holder;
  private final Callees callees;
  private final KernelMethod kernel;
  private final List<String> variables = new ArrayList<>();
  private final List<TypeName> types = new ArrayList<>();
  private final CodeBlock call;
  private final String work;
  private final String arguments;
  private final String indices;
  private final String end;
  private final String result;

  private JvmLoops(
      String name, KernelHolder holder, KernelMethod kernel, Callees callees, NameAllocator names) {
    method = MethodSpec.methodBuilder(name);
    this.holder = holder;
    this.callees = callees;
    this.kernel = kernel;
    for (VariableElement parameter : kernel.element().getParameters()) {
      variables.add(names.newName(parameter.getSimpleName().toString(), parameter));
      types.add(CompactBridge.name(holder, parameter.asType()));
    }
    call = CodeBlock.of("$L($L)", callees.kernel(), String.join(", ", variables));
    work = names.newName("work", "work");
    arguments = names.newName("arguments", "arguments");
    indices = names.newName("indices", "indices");
    end = names.newName("end", "end");
    result = names.newName("result", "result");
  }

  /** Returns the method with a kernel's loops, whose variables {@code names} hands out. */
  static MethodSpec of(
      String name, KernelHolder holder, KernelMethod kernel, Callees callees, NameAllocator names) {
    return new JvmLoops(name, holder, kernel, callees, names).build();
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
    TypeName type = CompactBridge.name(holder, kernel.element().getReturnType());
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
      return invoke(callees.combiner());
    }
    return switch (reducer) {
      case MIN -> invoke(CodeBlock.of("$T.min", Math.class));
      case MAX -> invoke(CodeBlock.of("$T.max", Math.class));
      case SUM -> infix("+");
      case PRODUCT -> infix("*");
      case AND -> infix("&");
      case OR -> infix("|");
      case XOR -> infix("^");
    };
  }

  private CodeBlock invoke(CodeBlock callee) {
    return CodeBlock.of("$L($N, $L)", callee, result, call);
  }

  private CodeBlock infix(String operator) {
    return CodeBlock.of("($N $L $L)", result, operator, call);
  }
}
