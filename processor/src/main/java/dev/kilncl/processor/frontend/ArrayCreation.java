package dev.kilncl.processor.frontend;

import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Translates {@code new T[n]} and array initialisers, for local arrays and lookup tables. */
final class ArrayCreation {
  private final Scope scope;
  private final TreePath path;
  private final ArrayType declared;
  private final List<Integer> lengths = new ArrayList<>();

  /** The sizes as they are written, of which specialisation may have to find the values. */
  private final List<Expr> sizes = new ArrayList<>();

  /** The innermost elements, row after row. Empty without an initialiser. */
  private final List<Expr> elements = new ArrayList<>();

  ArrayCreation(Scope scope, TreePath path, NewArrayTree tree) {
    this.scope = scope;
    this.path = path;
    this.declared = (ArrayType) scope.type(path);
    if (tree.getInitializers() == null) {
      dimensions(tree);
    } else {
      initialiser(path, tree, 0);
    }
    while (lengths.size() < declared.depth()) {
      lengths.add(0);
    }
  }

  /** Packs variable arguments. */
  static Expr of(Scope scope, TreePath place, ArrayType declared, List<Expr> values) {
    Type element = declared.element();
    Origin origin = new Origin.Fixed(scope.newId(), false, values.size());
    return new Expr.NewArray(
        new ArrayType(element, List.of(origin)),
        values.stream().map(value -> scope.expressions().assign(value, element, place)).toList(),
        scope.position(place));
  }

  Expr local() {
    if (!sizes.stream().allMatch(Expr.Constant.class::isInstance)) {
      return new Expr.Allocate(
          declared, scope.newId(), false, List.copyOf(sizes), scope.position(path));
    }
    return new Expr.NewArray(
        type(scope.newId(), false), List.copyOf(elements), scope.position(path));
  }

  /** The table with these elements, if they are all primitive constants. */
  Optional<Expr> table() {
    ArrayType type = type(scope.id(), true);
    return elements.size() == type.fixedSize()
            && sizes.stream().allMatch(Expr.Constant.class::isInstance)
            && declared.innermost() instanceof Primitive
            && elements.stream().allMatch(Expr.Constant.class::isInstance)
        ? Optional.of(
            new Expr.Table(type, elements.stream().map(Expr.Constant.class::cast).toList()))
        : Optional.empty();
  }

  private ArrayType type(String id, boolean isTable) {
    return ArrayType.of(
        declared.innermost(),
        declared.depth(),
        level -> new Origin.Fixed(id, isTable, lengths.get(level)));
  }

  private void dimensions(NewArrayTree tree) {
    for (Tree dimension : tree.getDimensions()) {
      Expr size = scope.expressions().as(Primitive.INT, path, dimension);
      if (Nodes.find(Expr.class, size).stream()
          .anyMatch(e -> e instanceof Expr.Load || e instanceof Expr.Sequence)) {
        throw refusal("This array's size is known only at run time", path);
      } else if (size instanceof Expr.Constant length && length.bits() < 0) {
        throw refusal("This array's size is negative", path);
      }
      sizes.add(size);
      lengths.add(size instanceof Expr.Constant length ? (int) length.bits() : 0);
    }
    if (lengths.size() < declared.depth() || !(declared.innermost() instanceof Primitive)) {
      throw refusal("This array would hold nulls", path);
    }
  }

  private void initialiser(TreePath at, NewArrayTree tree, int level) {
    int length = tree.getInitializers().size();
    if (level == lengths.size()) {
      lengths.add(length);
    } else if (lengths.get(level) != length) {
      throw refusal("This array's rows differ in length", at);
    }
    for (Tree element : tree.getInitializers()) {
      if (level == declared.depth() - 1) {
        elements.add(scope.expressions().as(declared.innermost(), at, element));
      } else if (element instanceof NewArrayTree row && row.getInitializers() != null) {
        initialiser(new TreePath(at, row), row, level + 1);
      } else {
        throw refusal("This array's rows are not spelled out", at);
      }
    }
  }

  private Refusal refusal(String text, TreePath place) {
    return scope.refusal(Code.ARRAY_CREATION, text, place);
  }
}
