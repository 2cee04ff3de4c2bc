package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;

/** What the JVM's stack holds while a method is read. All but {@link Value} exist only then. */
sealed interface Operand extends org.objectweb.asm.tree.analysis.Value {
  @Override
  default int getSize() {
    return 1;
  }

  /** Replaces the expressions in this, in the order in which they are evaluated. */
  default Operand map(UnaryOperator<Expr> change) {
    return this;
  }

  /**
   * An expression that has yet to be evaluated. What is narrower than an {@code int} is promoted.
   *
   * @param access the same for an array and an index of which a load has just been made
   */
  record Value(Expr expression, @Nullable AbstractInsnNode access) implements Operand {
    Value(Expr expression) {
      this(expression, null);
    }

    @Override
    public int getSize() {
      Type type = expression.type();
      return type == Primitive.LONG || type == Primitive.DOUBLE ? 2 : 1;
    }

    @Override
    public Operand map(UnaryOperator<Expr> change) {
      return new Value(change.apply(expression), access);
    }
  }

  /** -1, 0 or 1 as two numbers compare, and {@code unordered} if one is NaN. */
  record Comparison(Expr left, Expr right, int unordered) implements Operand {
    @Override
    public Operand map(UnaryOperator<Expr> change) {
      return new Comparison(change.apply(left), change.apply(right), unordered);
    }
  }

  /** A {@code StringBuilder} within one expression, as the values that it has been given. */
  record Builder(List<Expr> parts, Position position) implements Operand {
    @Override
    public Operand map(UnaryOperator<Expr> change) {
      return new Builder(parts.stream().map(change).toList(), position);
    }
  }

  /** An object whose constructor has yet to run. */
  record Uninitialised(String className, Position position) implements Operand {}

  /** An array that is being filled by its initialiser. */
  record Initialiser(String descriptor, int length, @Nullable Element last, Position position)
      implements Operand {
    /** An element, and those before it. */
    record Element(int index, Operand value, @Nullable Element previous) {}

    Initialiser with(int index, Operand value) {
      return new Initialiser(descriptor, length, new Element(index, value, last), position);
    }

    List<Element> elements() {
      List<Element> elements = new ArrayList<>();
      for (Element element = last; element != null; element = element.previous()) {
        elements.add(element);
      }
      Collections.reverse(elements);
      return elements;
    }

    @Override
    public Operand map(UnaryOperator<Expr> change) {
      Initialiser changed = new Initialiser(descriptor, length, null, position);
      for (Element element : elements()) {
        changed = changed.with(element.index(), element.value().map(change));
      }
      return changed;
    }
  }

  /** javac's table for the switches on an enum, as the ordinal for each key. */
  record SwitchMap(Map<Integer, Integer> ordinals) implements Operand {}

  /** What such a table gives for an ordinal. */
  record SwitchKey(Expr ordinal, SwitchMap table) implements Operand {
    @Override
    public Operand map(UnaryOperator<Expr> change) {
      return new SwitchKey(change.apply(ordinal), table);
    }
  }

  /** Operands that say all by what they are. */
  enum Marker implements Operand {
    /** A second reference to the {@link Initialiser} below it, for storing one element. */
    FILLING
  }
}
