package dev.kilncl.processor.launcher;

import dev.kilncl.processor.ir.Reducer;
import dev.kilncl.processor.signature.KernelHolder;
import dev.kilncl.processor.signature.KernelMethod;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/**
 * Writes the loops in which the JVM device calls a kernel. Each is a plain counted loop around a
 * direct call, which the JIT compiler can inline and vectorise. Which index varies fastest is known
 * only once the body has been read, so there is one loop for each.
 */
final class JvmLoops {
  private final JavaFile file;
  private final KernelMethod kernel;
  private final List<String> variables = new ArrayList<>();
  private final List<String> types = new ArrayList<>();
  private final String owner;
  private final String call;
  private final String work;
  private final String arguments;
  private final String indices;
  private final String end;
  private final String result;

  private JvmLoops(JavaFile file, KernelHolder holder, KernelMethod kernel) {
    this.file = file;
    this.kernel = kernel;
    owner = file.type(holder.element());
    // A variable would hide a class or package of its name.
    Names names = new Names();
    names.reserve(owner.contains(".") ? owner.substring(0, owner.indexOf('.')) : owner);
    names.reserve("java");
    names.reserve("Math");
    for (VariableElement parameter : kernel.element().getParameters()) {
      variables.add(names.add(parameter.getSimpleName().toString()));
      types.add(file.type(parameter.asType()));
    }
    call = owner + "." + kernel.spec().name() + "(" + String.join(", ", variables) + ")";
    work = names.add("work");
    arguments = names.add("arguments");
    indices = names.add("indices");
    end = names.add("end");
    result = names.add("result");
  }

  static void write(JavaFile file, String name, KernelHolder holder, KernelMethod kernel) {
    new JvmLoops(file, holder, kernel).write(name);
  }

  private void write(String name) {
    file.begin(
        ("private static void " + name + "(")
            + (file.type(RuntimeTypes.LAUNCH, "JvmWork") + " " + work + ", ")
            + (file.type(Object.class) + "[] " + arguments + ", long[] " + indices + ")"));
    int indexCount = kernel.spec().indexCount();
    for (int p = 0; p < variables.size(); p++) {
      declare(
          types.get(p), variables.get(p), (p < indexCount ? indices : arguments) + "[" + p + "]");
    }
    if (kernel.spec().isGroup()) {
      file.line(call + ";").end();
      return;
    }
    file.begin("try");
    for (int axis = 0; axis < indexCount; axis++) {
      if (axis == 0 && indexCount > 1) {
        file.begin("if (" + work + ".axis() == 0)");
      } else if (axis == indexCount - 1 && axis > 0) {
        file.next("else");
      } else if (axis > 0) {
        file.next("else if (" + work + ".axis() == " + axis + ")");
      }
      loop(axis);
    }
    if (indexCount > 1) {
      file.end();
    }
    file.next("finally");
    for (int p = 0; p < indexCount; p++) {
      file.line(indices + "[" + p + "] = " + variables.get(p) + ";");
    }
    file.end().end();
  }

  private void declare(String type, String variable, String value) {
    file.line(type + " " + variable + " = (" + type + ") " + value + ";");
  }

  private void loop(int axis) {
    String index = variables.get(axis);
    String rest = "; " + index + " < " + end + "; " + index + "++)";
    declare(types.get(axis), end, work + ".end()");
    if (kernel.element().getReturnType().getKind() == TypeKind.VOID) {
      file.begin("for (" + rest).line(call + ";").end();
      return;
    }
    String type = file.type(kernel.element().getReturnType());
    file.line(type + " " + result + " = " + call + ";")
        .begin("for (" + index + "++" + rest)
        .line(result + " = (" + type + ") " + fold() + ";")
        .end()
        .line(work + ".result(" + result + ");");
  }

  private String fold() {
    Reducer reducer = kernel.spec().reducer();
    String both = "(" + result + ", " + call + ")";
    if (reducer == null) {
      return owner + "." + kernel.combine() + both;
    }
    return switch (reducer) {
      case MIN -> file.type(Math.class) + ".min" + both;
      case MAX -> file.type(Math.class) + ".max" + both;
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
