package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.HostInput;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** Collects the hidden parameters of a kernel, and the columns of the host's objects. */
final class HostInputs {
  private final int declared;
  private final Set<Integer> tracked;
  private final List<HostInput.Parameter> parameters = new ArrayList<>();
  private final List<HostInput.Column> columns = new ArrayList<>();
  private final Set<FieldName> assumed = new LinkedHashSet<>();

  /** Takes how many parameters the kernel's method has, and the arrays whose stores are noted. */
  HostInputs(int declared, Set<Integer> tracked) {
    this.declared = declared;
    this.tracked = tracked;
  }

  /** Whether a parameter is the copy of what a static field holds. */
  boolean isStatic(int parameter) {
    return parameter >= declared && !parameters.get(parameter - declared).isPart();
  }

  HostInput result(Map<Integer, String> values) {
    return new HostInput(
        List.copyOf(parameters), List.copyOf(columns), List.copyOf(assumed), values);
  }

  void assumeSet(FieldName field) {
    assumed.add(field);
  }

  Expr scalar(String source, FieldName field, Primitive type, Position at) {
    return parameter(source, List.of(field.owner(), field.name()), field.name(), p -> type, at);
  }

  Expr array(FieldName field, Primitive element, Position at) {
    return parameter(
        "array", List.of(field.owner(), field.name()), field.name(), p -> arrayOf(element, p), at);
  }

  Expr objects(Position at) {
    return parameter("objects", List.of(), "statics", p -> arrayOf(Primitive.INT, p), at);
  }

  /** Where the array of an enum's constants is among those. */
  Expr constants(String className, Position at) {
    return parameter("constants", List.of(className), "constants", p -> Primitive.INT, at);
  }

  /** What a path within an argument leads to. */
  Expr part(Parts.Path path, Type innermost, int axes, Position at) {
    return parameter(
        "part",
        List.of(Integer.toString(path.parameter()), path.steps()),
        path.identifier(),
        p ->
            axes == 0
                ? innermost
                : ArrayType.of(
                    innermost, axes, level -> new Origin.Argument(p, level, tracked.contains(p))),
        at);
  }

  /** The innermost elements of that, row after row. */
  Expr flat(Parts.Path path, Type element, Position at) {
    return parameter(
        "flat",
        List.of(Integer.toString(path.parameter()), path.steps()),
        path.identifier(),
        p -> arrayOf(element, p),
        at);
  }

  /** Where each array along one of its axes starts, and where the last ends. */
  Expr starts(Parts.Path path, int axis, Position at) {
    List<String> subject =
        List.of(Integer.toString(path.parameter()), path.steps(), Integer.toString(axis));
    return parameter(
        "starts", subject, path.identifier() + "_starts", p -> arrayOf(Primitive.INT, p), at);
  }

  /** Whether two parameters are one array. */
  Expr same(int p, int q, Position at) {
    List<String> both = List.of(Integer.toString(Math.min(p, q)), Integer.toString(Math.max(p, q)));
    return parameter("same", both, "same", unused -> Primitive.BOOLEAN, at);
  }

  private Type arrayOf(Type element, int parameter) {
    return new ArrayType(
        element, List.of(new Origin.Argument(parameter, 0, tracked.contains(parameter))));
  }

  private Expr parameter(
      String source, List<String> subject, String name, IntFunction<Type> type, Position at) {
    int number = 0;
    while (number < parameters.size()
        && !(parameters.get(number).source().equals(source)
            && parameters.get(number).subject().equals(subject))) {
      number++;
    }
    if (number == parameters.size()) {
      parameters.add(new HostInput.Parameter(source, subject, name, type.apply(declared + number)));
    }
    return new Expr.OnObjects(
        new ObjectOp.Hidden(declared + number), parameters.get(number).type(), List.of(), at);
  }

  /**
   * Returns the first word of a column.
   *
   * @param mayShare whether no object has both this class and another
   */
  int column(String source, String className, String member, int size, Predicate<String> mayShare) {
    int word = 0;
    for (HostInput.Column column : columns) {
      if (column.source().equals(source)
          && column.className().equals(className)
          && column.member().equals(member)) {
        return column.word();
      } else if (!mayShare.test(column.className())) {
        word = Math.max(word, column.word() + column.words());
      }
    }
    columns.add(new HostInput.Column(source, className, member, word, size));
    return word;
  }
}
