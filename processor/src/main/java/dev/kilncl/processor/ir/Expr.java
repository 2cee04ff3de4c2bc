package dev.kilncl.processor.ir;

import dev.kilncl.processor.diagnostics.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression. Only a {@link Sequence}, a {@link Call} or an {@link Intrinsic} changes anything;
 * checks may fault.
 */
public sealed interface Expr extends Node {
  Type type();

  /** The type of an expression that is known to be primitive. */
  default Primitive primitive() {
    return (Primitive) type();
  }

  /**
   * A constant.
   *
   * @param bits a discrete value itself, or the bits of a floating value widened to {@code double}
   */
  record Constant(Primitive type, long bits) implements Expr {
    public static final Constant TRUE = new Constant(Primitive.BOOLEAN, 1);
    public static final Constant FALSE = new Constant(Primitive.BOOLEAN, 0);

    /** Stands for the value of an expression of type {@code void}. */
    public static final Constant NOTHING = new Constant(Primitive.VOID, 0);

    public static Constant of(int value) {
      return new Constant(Primitive.INT, value);
    }

    public static Constant of(boolean value) {
      return value ? TRUE : FALSE;
    }

    /** Rounds {@code value} to a floating type. */
    public static Constant floating(Primitive type, double value) {
      double rounded = type == Primitive.FLOAT ? (double) (float) value : value;
      return new Constant(type, Double.doubleToLongBits(rounded));
    }

    /** The value of a constant of floating type. */
    public double floatingValue() {
      return Double.longBitsToDouble(bits);
    }
  }

  /** The current value of a variable. */
  record Read(Variable variable) implements Expr {
    @Override
    public Type type() {
      return variable.type();
    }
  }

  /** Java's cast between numeric types. */
  record Convert(Primitive type, Expr operand) implements Expr {}

  /**
   * An operator or library function, which never faults.
   *
   * @param fits whether integer arithmetic is proved not to overflow here
   */
  record Operation(Operator operator, Primitive type, List<Expr> operands, boolean fits)
      implements Expr {
    public Expr left() {
      return operands.get(0);
    }

    public Expr right() {
      return operands.get(1);
    }
  }

  /**
   * Gives the value of a divisor, or of what says that a reference is null, and faults for zero.
   */
  record NonZero(Expr divisor, Site site) implements Expr {
    @Override
    public Type type() {
      return divisor.type();
    }
  }

  /** Evaluates the condition and then only one side. Also stands for {@code &&} and {@code ||}. */
  record Conditional(Type type, Expr condition, Expr whenTrue, Expr whenFalse) implements Expr {}

  /**
   * Reads an element.
   *
   * @param check where a bad index faults, or null if the index is not checked
   */
  record Load(Expr array, Expr index, @Nullable Position check) implements Expr {
    @Override
    public Type type() {
      return ((ArrayType) array.type()).element();
    }

    /** Whether it gives a value, and not a row of a nested array. */
    public boolean isInnermost() {
      return !(type() instanceof ArrayType);
    }
  }

  /**
   * Gives an index, and faults unless {@code span} elements from there on are in the array.
   *
   * @param array a variable or a table
   */
  record Within(Expr array, Expr index, int span, Position check) implements Expr {
    @Override
    public Type type() {
      return Primitive.INT;
    }
  }

  /** An operation of the kernel API that is no arithmetic. */
  record Intrinsic(Builtin builtin, Type type, List<Expr> operands, Position position)
      implements Expr {
    /** For a collective builtin, after specialisation. */
    public boolean isOnSubGroup() {
      return builtin.kind() == Builtin.Kind.TEAM
          ? operands.get(0).equals(Constant.TRUE)
          : builtin != Builtin.CHECKPOINT;
    }
  }

  /** The length of an array. */
  record Length(Expr array) implements Expr {
    @Override
    public Type type() {
      return Primitive.INT;
    }
  }

  /** Calls the function with this id. */
  record Call(String function, Type type, List<Expr> arguments, Position position)
      implements Expr {}

  /** One of Java's operations on references, or a step on the way from those to primitives. */
  record OnObjects(ObjectOp op, Type type, List<Expr> operands, Position position) implements Expr {
    public Expr operand(int number) {
      return operands.get(number);
    }
  }

  /**
   * The same value in another type: a reference and its number, a type with more origins, or one
   * with other alternatives, among which the value's is. Also {@linkplain Origin.Memory memory} as
   * a shared array or as memory of other elements, and an array as its memory.
   */
  record View(Type type, Expr operand, Position position) implements Expr {}

  /** A value that nothing looks at. As the one element of a new array, it leaves that as it is. */
  record Undefined(Type type) implements Expr {}

  /** Makes a record, without running a constructor. */
  record Construct(RecordType type, List<Expr> components) implements Expr {}

  /** Reads a record's component. */
  record Field(Type type, Expr record, int index) implements Expr {}

  /**
   * Makes a local array of the lengths that its type's origins have.
   *
   * @param elements the innermost ones, row after row, or one for all, or none for zeros
   */
  record NewArray(ArrayType type, List<Expr> elements, Position position) implements Expr {}

  /**
   * Makes a zeroed array that the group shares, whose length only specialisation knows. It then is
   * a {@link NewArray}.
   */
  record Allocate(ArrayType type, String id, Expr length, Position position) implements Expr {}

  /** A lookup table, which nothing writes, and its innermost elements. */
  record Table(ArrayType type, List<Constant> elements) implements Expr {}

  /** Whether the JVM has assertions enabled for a top-level class. */
  record Asserting(String className) implements Expr {
    @Override
    public Type type() {
      return Primitive.BOOLEAN;
    }
  }

  /** An {@code int} that the host computes for a launch, by its number among its plan's. */
  record HostValue(int number, String name) implements Expr {
    @Override
    public Type type() {
      return Primitive.INT;
    }
  }

  /**
   * A size that the runtime chooses for a launch, and that is a constant when the driver builds.
   * {@code docs/formats.md} says what each is to each schedule.
   */
  enum BuildValue implements Expr {
    WIDTH,
    HEIGHT,
    DEPTH,
    RUN,
    PARTS,
    KEEP;

    @Override
    public Type type() {
      return Primitive.INT;
    }
  }

  /** Runs statements, which never jump out of it, and then evaluates {@code value}. */
  record Sequence(List<Stmt> statements, Expr value) implements Expr {
    @Override
    public Type type() {
      return value.type();
    }
  }
}
