package dev.kilncl.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import dev.kilncl.processor.ir.Reducer;
import dev.kilncl.processor.signature.KernelMethod;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/**
 * Writes the loops in which the JVM device calls a kernel. Each is a plain counted loop around a
 * direct call, which the JIT compiler can inline and vectorise. Which index varies fastest is known
 * only once the body has been read, so there is one loop for each.
 */
final class JvmLoops {
  private static final ClassName MATH = ClassName.get(Math.class);
  private static final ClassName THROWABLE = ClassName.get(Throwable.class);

  private final KernelMethod kernel;
  private final Body body = new Body();
  private final MethodSpec.Builder method;

  // These are spelt as the body wants them.
  private final List<String> arguments = new ArrayList<>();
  private final List<String> types = new ArrayList<>();
  private final String owner;
  private final String call;
  private final String work;
  private final String end;
  private final String result;
  private final String fault;

  private JvmLoops(String name, ClassName holder, KernelMethod kernel) {
    this.kernel = kernel;
    // A variable would hide a class or package of its name.
    Names names = new Names();
    names.reserve(holder.topLevelClassName().simpleName());
    names.reserve(holder.packageName().split("\\.", 2)[0]);
    names.reserve("java");
    names.reserve("Math");
    for (VariableElement parameter : kernel.element().getParameters()) {
      arguments.add(Body.name(names.add(parameter.getSimpleName().toString())));
      types.add(body.type(TypeName.get(parameter.asType())));
    }
    owner = body.type(holder);
    call = owner + "." + Body.name(kernel.spec().name()) + "(" + String.join(", ", arguments) + ")";
    work = names.add("work");
    end = names.add("end");
    result = names.add("result");
    fault = names.add("fault");
    method =
        MethodSpec.methodBuilder(name)
            .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
            .addParameter(RuntimeTypes.JVM_WORK, work);
  }

  static MethodSpec of(String name, ClassName holder, KernelMethod kernel) {
    return new JvmLoops(name, holder, kernel).build();
  }

  private MethodSpec build() {
    int indexCount = kernel.spec().indexCount();
    if (kernel.spec().isGroup()) {
      fetchArguments(1);
      body.begin("while (" + work + ".next())");
    } else {
      // Values that are live across next() would stay on the stack in the inner loop too.
      body.begin("while (" + work + ".next())");
      fetchArguments(indexCount);
    }
    StringBuilder failure = new StringBuilder(fault);
    for (int p = 0; p < indexCount; p++) {
      fetch(types.get(p), arguments.get(p), "start(" + p + ")");
      failure.append(", ").append(arguments.get(p));
    }
    body.begin("try");
    if (kernel.spec().isGroup()) {
      body.line(types.get(0) + " " + arguments.get(0) + " = " + work + ".item();").line(call + ";");
    }
    for (int axis = 0; axis < indexCount; axis++) {
      if (axis == 0 && indexCount > 1) {
        body.begin("if (" + work + ".axis() == 0)");
      } else if (axis == indexCount - 1 && axis > 0) {
        body.next("else");
      } else if (axis > 0) {
        body.next("else if (" + work + ".axis() == " + axis + ")");
      }
      loop(axis);
    }
    if (indexCount > 1) {
      body.end();
    }
    body.next("catch (" + body.type(THROWABLE) + " " + fault + ")")
        .line(work + ".fail(" + failure + ");")
        .end()
        .end();
    return method.addCode(body.build()).build();
  }

  private void fetchArguments(int first) {
    for (int p = first; p < arguments.size(); p++) {
      fetch(types.get(p), arguments.get(p), "argument(" + p + ")");
    }
  }

  /** Declares a variable that holds what a method of the work gives. */
  private void fetch(String type, String variable, String getter) {
    body.line(type + " " + variable + " = (" + type + ") " + work + "." + getter + ";");
  }

  private void loop(int axis) {
    String index = arguments.get(axis);
    String rest = "; " + index + " < " + end + "; " + index + "++)";
    fetch(types.get(axis), end, "end()");
    if (kernel.element().getReturnType().getKind() == TypeKind.VOID) {
      body.begin("for (" + rest).line(call + ";").end();
      return;
    }
    String type = body.type(TypeName.get(kernel.element().getReturnType()));
    body.line(type + " " + result + " = " + call + ";")
        .begin("for (" + index + "++" + rest)
        .line(result + " = (" + type + ") " + fold() + ";")
        .end()
        .line(work + ".result(" + result + ");");
  }

  private String fold() {
    Reducer reducer = kernel.spec().reducer();
    String both = "(" + result + ", " + call + ")";
    if (reducer == null) {
      return owner + "." + Body.name(kernel.combine()) + both;
    }
    return switch (reducer) {
      case MIN -> body.type(MATH) + ".min" + both;
      case MAX -> body.type(MATH) + ".max" + both;
      case SUM -> infix("+");
      case PRODUCT -> infix("*");
      case AND -> infix("&");
      case OR -> infix("|");
      case XOR -> infix("^");
    };
  }

  private String infix(String operator) {
    return "(" + result + " " + operator + " " + call + ")";
  }
}
