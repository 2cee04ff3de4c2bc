package dev.kilncl.processor.parallel;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.ir.Reducer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** Turns the terminal operation of one parallel stream into loops. */
final class Terminal {
  /** The work-items that fold in order, each its own stretch of the elements. */
  private static final int STRETCHES = 1 << 16;

  private static final String OBJECT = Instruction.OBJECT.getDescriptor();
  private static final String ARRAY = "[" + OBJECT;

  /**
   * What an operation gives, and for an {@code Optional} the {@code int} that says if it is there.
   */
  record Result(Instruction value, @Nullable Instruction isPresent) {}

  private final Instruction call;
  private final Pipe pipe;
  private final Cursor out;
  private final Kinds kinds;
  private final Callees callees;
  private final Instruction from;
  private final Instruction to;
  private final boolean isClosed;

  /** The range of the source has been checked. */
  Terminal(Instruction call, Pipe pipe, Cursor out, Kinds kinds, Callees callees) {
    this.call = call;
    this.pipe = pipe;
    this.out = out;
    this.kinds = kinds;
    this.callees = callees;
    List<Instruction> ends = pipe.source().operands;
    from = ends.size() == 1 ? out.constant(0) : ends.get(ends.size() - 2);
    to = ends.size() == 1 ? out.length(ends.get(0)) : ends.get(ends.size() - 1);
    isClosed = pipe.source().method().equals("rangeClosed");
  }

  /** Returns null for an operation that gives nothing. */
  @Nullable Result lower() {
    int arguments = call.operands.size() - 1;
    return switch (call.method()) {
      case "forEach" -> forEach();
      case "sum" -> new Result(fold(Reducer.SUM, true).value, null);
      case "min", "max" ->
          arguments == 0
              ? fold(Reducer.valueOf(call.method().toUpperCase(Locale.ROOT)), false)
              : inOrder(null, extreme());
      case "count" -> new Result(count(), null);
      case "average" -> average();
      case "anyMatch", "noneMatch", "allMatch" -> new Result(match(), null);
      case "toArray" -> new Result(toArray(), null);
      case "reduce" -> reduce(arguments);
      default -> throw Pipe.unsupported(call);
    };
  }

  private LoopBuilder loop(Type index) {
    return new LoopBuilder(out, from, to, isClosed, index);
  }

  private @Nullable Result forEach() {
    LoopBuilder loop = loop(from.type);
    loop.apply(call.operand(1), Type.VOID_TYPE, loop.element(pipe));
    loop.launch();
    return null;
  }

  private Instruction read(Instruction cell, Type type) {
    return out.add(Instruction.Kind.CELL, type, cell);
  }

  private Result fold(Reducer reducer, boolean isSum) {
    LoopBuilder loop = loop(from.type);
    Instruction element = loop.element(pipe);
    Instruction cell = loop.fold(reducer, isSum && element.type.equals(Type.DOUBLE_TYPE), element);
    Instruction any =
        pipe.filters() && call.isReference()
            ? loop.fold(Reducer.OR, false, loop.steps.constant(1))
            : null;
    loop.launch();
    return new Result(
        read(cell, element.type), any != null ? read(any, Type.INT_TYPE) : isPositive(loop.extent));
  }

  private Instruction isPositive(Instruction count) {
    return out.add(
        Opcodes.LCMP, Type.INT_TYPE, out.convert(count, Type.LONG_TYPE), out.constant(0L));
  }

  /** As in the JDK, the stages do not run where the size is known. */
  private Instruction count() {
    LoopBuilder loop = loop(from.type);
    loop.element(pipe);
    if (!pipe.filters()) {
      return out.convert(loop.extent, Type.LONG_TYPE);
    }
    Instruction cell = loop.fold(Reducer.SUM, false, loop.steps.constant(1L));
    loop.launch();
    return read(cell, Type.LONG_TYPE);
  }

  private Result average() {
    LoopBuilder loop = loop(from.type);
    Instruction element = loop.element(pipe);
    boolean isFloating = element.type.equals(Type.DOUBLE_TYPE);
    Type type = isFloating ? element.type : Type.LONG_TYPE;
    Instruction sum = loop.fold(Reducer.SUM, isFloating, loop.steps.convert(element, type));
    Instruction cell =
        pipe.filters() ? loop.fold(Reducer.SUM, false, loop.steps.constant(1L)) : null;
    loop.launch();
    Instruction count = cell == null ? loop.extent : read(cell, Type.LONG_TYPE);
    return new Result(
        out.apply(
            Opcodes.IDIV,
            out.convert(read(sum, type), Type.DOUBLE_TYPE),
            out.convert(count, Type.DOUBLE_TYPE)),
        isPositive(count));
  }

  private Instruction match() {
    LoopBuilder loop = loop(from.type);
    Instruction holds = loop.apply(call.operand(1), Type.INT_TYPE, loop.element(pipe));
    boolean isAll = call.method().equals("allMatch");
    Instruction cell =
        loop.fold(
            Reducer.OR,
            false,
            isAll ? loop.steps.apply(Opcodes.IXOR, holds, loop.steps.constant(1)) : holds);
    loop.launch();
    Instruction any = read(cell, Type.INT_TYPE);
    return call.method().equals("anyMatch") ? any : out.apply(Opcodes.IXOR, any, out.constant(1));
  }

  /** Gives an array for the elements, which holds anything. */
  private Instruction newArray(Instruction length) {
    Type element = pipe.element();
    if (!kinds.isPlain(element)) {
      throw call.place.refusal(
          Code.STREAM,
          "A device cannot hold this stream's elements",
          "Map them to a primitive, an enum or a record of those.");
    }
    return out.call(
        Cursor.GENERIC,
        "newLike",
        "(" + ARRAY + "I)" + ARRAY,
        out.newArray(element, out.constant(0)),
        length);
  }

  private Instruction typed(Instruction array) {
    array.type = Cursor.arrayOf(pipe.element());
    return array;
  }

  private Instruction toArray() {
    if (pipe.element().getSort() >= Type.ARRAY && !makes(Cursor.arrayOf(pipe.element()))) {
      throw call.place.refusal(
          Code.STREAM,
          "This stream's array is not of its elements' own class",
          "Pass their Type[]::new to toArray.");
    }
    LoopBuilder loop = loop(Type.INT_TYPE);
    Instruction values = typed(newArray(loop.extent));
    Instruction kept = pipe.filters() ? out.newArray(Type.INT_TYPE, loop.extent) : null;
    loop.steps.store(values, loop.index, loop.element(pipe));
    if (kept != null) {
      loop.steps.store(kept, loop.index, loop.steps.constant(1));
    }
    loop.launch();
    return kept == null
        ? values
        : typed(
            out.call(ArrayCalls.OWN_METHODS, "compact", "(" + ARRAY + "[I)" + ARRAY, values, kept));
  }

  private boolean makes(Type array) {
    return call.operands.size() > 1
        && call.operand(1).code instanceof InvokeDynamicInsnNode site
        && ((Type) site.bsmArgs[2]).getReturnType().equals(array);
  }

  private Result reduce(int arguments) {
    if (arguments > 2) {
      throw call.place.refusal(
          Code.STREAM,
          "A reduce with a combiner of its own cannot run on a device",
          "Map the elements first, and then reduce those.");
    }
    Instruction operator = call.operand(arguments);
    Instruction identity = arguments == 2 ? call.operand(1) : null;
    Reducer reducer = Folds.of(operator, pipe.element(), callees);
    Result result = reducer == null ? inOrder(identity, operator) : fold(reducer, false);
    return identity == null
        ? result
        : new Result(
            reducer == null ? result.value : Folds.apply(out, reducer, identity, result.value),
            null);
  }

  private Instruction extreme() {
    String operator = "java/util/function/BinaryOperator";
    return out.call(
        operator,
        call.method() + "By",
        "(Ljava/util/Comparator;)L" + operator + ";",
        call.operand(1));
  }

  /** Each index folds a stretch of the source, as a sequential stream. */
  private Result inOrder(@Nullable Instruction identity, Instruction operator) {
    Instruction count =
        out.convert(LoopBuilder.extent(out, from, to, isClosed, from.type), Type.LONG_TYPE);
    Instruction length =
        out.apply(
            Opcodes.IADD,
            out.apply(Opcodes.IDIV, count, out.constant((long) STRETCHES)),
            out.constant(1L));
    Instruction stretches =
        out.convert(
            out.apply(Opcodes.IADD, out.apply(Opcodes.IDIV, count, length), out.constant(1L)),
            Type.INT_TYPE);
    Instruction values = typed(newArray(stretches));
    Instruction found = out.newArray(Type.BOOLEAN_TYPE, stretches);
    LoopBuilder loop = LoopBuilder.over(out, out.constant(0), stretches);
    Cursor steps = loop.steps;
    Instruction each = out.convert(length, from.type);
    Instruction skipped = steps.apply(Opcodes.IMUL, steps.convert(loop.index, from.type), each);
    Instruction first = LoopBuilder.shift(steps, from, skipped);
    Instruction left = steps.apply(Opcodes.ISUB, out.convert(count, from.type), skipped);
    Instruction stream = stretch(steps, first, Folds.apply(steps, Reducer.MIN, each, left));
    steps.call(
        ArrayCalls.OWN_METHODS,
        "foldStretch",
        "(" + OBJECT + "Z" + OBJECT + OBJECT + ARRAY + "[ZI)V",
        stream,
        steps.constant(identity == null ? 0 : 1),
        identity == null ? steps.load(values, loop.index) : identity,
        operator,
        values,
        found,
        loop.index);
    loop.launch();
    out.call(
        ArrayCalls.OWN_METHODS,
        "foldAll",
        "(" + ARRAY + "[Z" + OBJECT + ")V",
        values,
        found,
        operator);
    Instruction value =
        pipe.element().getSort() < Type.ARRAY
            ? out.load(values, out.constant(0))
            : out.call(
                ArrayCalls.OWN_METHODS, "first", "(" + ARRAY + "[Z)" + OBJECT, values, found);
    return new Result(value, identity == null ? out.load(found, out.constant(0)) : null);
  }

  /**
   * The stream of so many elements of the source. A closed range may end at its type's greatest.
   */
  private Instruction stretch(Cursor steps, Instruction first, Instruction count) {
    Instruction array = pipe.array();
    Instruction end = steps.apply(Opcodes.IADD, first, count);
    Instruction stream;
    if (array != null) {
      String elements =
          kinds.isPlain(Cursor.component(array.type))
                  && Cursor.component(array.type).getSort() < Type.ARRAY
              ? array.type.getDescriptor()
              : ARRAY;
      stream =
          steps.call(
              ArrayCalls.ARRAYS,
              "stream",
              "(" + elements + "II)" + pipe.source().type,
              array,
              first,
              end);
    } else {
      Instruction last =
          isClosed
              ? steps.apply(Opcodes.ISUB, end, steps.convert(steps.constant(1), end.type))
              : end;
      stream = steps.add(pipe.source().with(List.of(first, last)));
    }
    for (Instruction stage : pipe.stages()) {
      List<Instruction> operands = new ArrayList<>(stage.operands);
      operands.set(0, stream);
      stream = steps.add(stage.with(operands));
    }
    return stream;
  }
}
