package dev.kilncl.processor.intrinsic;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Translates the methods of {@code Float4} and its kin, as their Java bodies have them. */
final class VectorMethods {
  private static final Map<String, Operator> BY_COMPONENT =
      Map.of(
          "plus",
          Operator.ADD,
          "minus",
          Operator.SUBTRACT,
          "times",
          Operator.MULTIPLY,
          "min",
          Operator.MIN,
          "max",
          Operator.MAX,
          "fma",
          Operator.FMA);

  private static final Constant LOW_HALF = Constant.of(0xffff);
  private static final Constant HALF_BITS = Constant.of(Short.SIZE);

  private VectorMethods() {}

  static RecordType type(String element, Primitive component, int length) {
    return new RecordType(
        KernelApi.PACKAGE + element + length,
        Stream.of("x", "y", "z", "w")
            .limit(length)
            .map(name -> new RecordType.Component(name, component))
            .toList());
  }

  static Expr translate(ApiCall call) {
    call.holdArguments();
    Expr first = call.argument(0);
    return switch (call.method) {
      case "all" -> make(call.result, i -> first);
      case "load", "loadPacked" -> load(call, call.result);
      case "store", "storePacked" -> store(call, first);
      case "loadHalves" -> {
        Expr pairs = call.hold("pairs", loadPairs(call));
        yield make(call.result, i -> widen(part(pairs, i / 2), i % 2));
      }
      case "storeHalves" -> storeHalves(call, first);
      case "sum" -> sum(first.type(), i -> part(first, i));
      case "dot" -> sum(first.type(), i -> byComponent(Operator.MULTIPLY, call, i));
      default ->
          make(
              call.result,
              i -> byComponent(Objects.requireNonNull(BY_COMPONENT.get(call.method)), call, i));
    };
  }

  /** To all passes this is a store of what is loaded. */
  static Expr startCopy(ApiCall call) {
    call.holdArguments();
    Primitive element = (Primitive) ((ArrayType) call.argument(0).type()).element();
    RecordType vector =
        switch (element) {
          case FLOAT -> type("Float", element, 4);
          case LONG -> type("Long", element, 2);
          case DOUBLE -> type("Double", element, 2);
          default -> type("Int", Primitive.INT, 4);
        };
    Expr from = call.hold("from", start(call, 0, vector));
    Expr to = call.hold("to", start(call, 2, vector));
    Expr loaded = call.intrinsic(Builtin.LOAD, vector, call.argument(0), from);
    return call.intrinsic(
        Builtin.STORE,
        Primitive.VOID,
        call.argument(2),
        to,
        call.intrinsic(Builtin.LATER, vector, loaded));
  }

  /** A vector's component, or a scalar itself. */
  static Expr part(Expr value, int index) {
    return value.type() instanceof RecordType type
        ? new Expr.Field(type.types().get(index), value, index)
        : value;
  }

  static Expr make(Type type, IntFunction<Expr> component) {
    return new Expr.Construct(
        (RecordType) type, IntStream.range(0, length(type)).mapToObj(component).toList());
  }

  private static int length(Type vector) {
    return ((RecordType) vector).components().size();
  }

  private static Expr byComponent(Operator operator, ApiCall call, int index) {
    return Exprs.apply(
        operator, call.arguments().stream().map(value -> part(value, index)).toArray(Expr[]::new));
  }

  private static Expr sum(Type vector, IntFunction<Expr> term) {
    return IntStream.range(0, length(vector))
        .mapToObj(term)
        .reduce((a, b) -> Exprs.apply(Operator.ADD, a, b))
        .orElseThrow();
  }

  private static Expr load(ApiCall call, Type type) {
    return call.intrinsic(Builtin.LOAD, type, call.argument(0), start(call, 0, type));
  }

  private static Expr store(ApiCall call, Expr vector) {
    return call.intrinsic(
        Builtin.STORE, Primitive.VOID, call.argument(1), start(call, 1, vector.type()), vector);
  }

  /** The checked index after the argument that is the array. */
  private static Expr start(ApiCall call, int array, Type moved) {
    int span = moved.bytes() / ((ArrayType) call.argument(array).type()).element().bytes();
    return call.within(call.argument(array), call.argument(array + 1), span);
  }

  /** Two halves are one int, and four an {@code Int2}. */
  private static Type pairs(Type floats) {
    return length(floats) == 2 ? Primitive.INT : type("Int", Primitive.INT, 2);
  }

  private static Expr loadPairs(ApiCall call) {
    return load(call, pairs(call.result));
  }

  private static Expr storeHalves(ApiCall call, Expr floats) {
    IntFunction<Expr> pair =
        i ->
            Exprs.apply(
                Operator.OR,
                Exprs.apply(Operator.AND, narrow(part(floats, 2 * i)), LOW_HALF),
                Exprs.apply(Operator.SHIFT_LEFT, narrow(part(floats, 2 * i + 1)), HALF_BITS));
    Type type = pairs(floats.type());
    return store(call, type == Primitive.INT ? pair.apply(0) : make(type, pair));
  }

  private static Expr widen(Expr pair, int half) {
    Expr bits = half == 0 ? pair : Exprs.apply(Operator.SHIFT_RIGHT, pair, HALF_BITS);
    return Exprs.apply(
        Operator.FROM_HALF, Primitive.FLOAT, List.of(Exprs.convert(bits, Primitive.SHORT)));
  }

  private static Expr narrow(Expr value) {
    return Exprs.convert(
        Exprs.apply(Operator.TO_HALF, Primitive.SHORT, List.of(value)), Primitive.INT);
  }
}
