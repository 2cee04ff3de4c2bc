package dev.kilncl.processor.resolve;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.read.Classes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the arguments that hold arrays. A record or an array within one is only a <em>part</em>: a
 * path, and some numbers that say which of those on that path it is. What a path ends in is a
 * <em>column</em>, and a hidden parameter.
 */
abstract class Parts {
  /** The parameter, its name, and the way from it, such as {@code .layers[]}. */
  record Path(int parameter, String name, String steps) {
    Path to(String step) {
      return new Path(parameter, name, steps + step);
    }

    String identifier() {
      return name
          + steps.replace(ELEMENT, "").replace('.', '_')
          + (steps.endsWith(ELEMENT) ? "_places" : "");
    }
  }

  static final String ELEMENT = "[]";

  final Body body;

  Parts(Body body) {
    this.body = body;
  }

  static Parts of(Body body) {
    return body.copies.link.spec().isJagged() ? new JaggedParts(body) : new RectangularParts(body);
  }

  /** The type of a whole argument, given its descriptor. */
  static Type root(Findings findings, Path path, String descriptor) {
    return findings.recipes.value(Recipe.part(Classes.name(descriptor), path), List.of()).type();
  }

  final boolean isPart(Type type) {
    return body.findings.recipes.isPart(type);
  }

  final Expr field(Expr record, FieldName field, Position at) {
    List<Stmt> first = new ArrayList<>();
    Expr value =
        reach(
            pathOf(record).to("." + field.name()), field.descriptor(), numbers(record, first), at);
    return Exprs.after(first, value);
  }

  abstract Expr length(Expr array);

  /** Takes variables, and checks the index. */
  final Expr element(Expr array, Expr index, Position at, List<Stmt> out) {
    return reach(pathOf(array).to(ELEMENT), elementOf(array), locate(array, index, at, out), at);
  }

  /** The flat column that has the elements of an array, or null if it is no such part. */
  @Nullable Expr column(Expr array, Position at) {
    return null;
  }

  /** The numbers of an element. Takes variables, and checks the index. */
  abstract List<Expr> locate(Expr array, Expr index, Position at, List<Stmt> out);

  /** What a path leads to: a part, or something of a column. */
  abstract Expr reach(Path path, String descriptor, List<Expr> numbers, Position at);

  final Expr part(Path path, String descriptor, List<Expr> numbers) {
    return body.findings.recipes.value(Recipe.part(Classes.name(descriptor), path), numbers);
  }

  final Path pathOf(Expr part) {
    return requireNonNull(requireNonNull(body.findings.recipes.of(part.type())).path());
  }

  /** The descriptor of an array's elements. */
  final String elementOf(Expr array) {
    return body.className(array.type()).substring(1);
  }

  final List<Expr> numbers(Expr part, List<Stmt> out) {
    Expr held = body.hold(part, out);
    List<Expr> numbers = new ArrayList<>();
    while (numbers.size() < ((RecordType) part.type()).components().size()) {
      numbers.add(new Expr.Field(Primitive.INT, held, numbers.size()));
    }
    return numbers;
  }

  /** Takes a column whose axes are those of the arrays on its path. */
  final Expr inColumn(Path path, Type end, List<Expr> indices, Position at) {
    Type innermost = end instanceof ArrayType array ? array.innermost() : end;
    int axes = indices.size() + (end instanceof ArrayType array ? array.depth() : 0);
    Expr value = body.copies.host.part(path, innermost, axes, at);
    for (Expr index : indices) {
      value = new Expr.Load(value, index, null);
    }
    return value;
  }
}
