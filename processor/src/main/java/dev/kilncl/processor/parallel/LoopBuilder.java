package dev.kilncl.processor.parallel;

import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.host.Loop;
import dev.kilncl.processor.host.Place;
import dev.kilncl.processor.ir.Reducer;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Makes one {@link Loop} over a range, and the host code that comes before it. */
final class LoopBuilder {
  final Loop loop = new Loop();

  /** Counts from 0. */
  final Instruction index;

  /** How many indices there are. */
  final Instruction extent;

  /** Adds steps. */
  Cursor steps;

  private final Cursor host;
  private final Instruction from;
  private final Instruction to;

  /** That of its last lambda, which tells it from the other loops that one helper runs. */
  private Place named;

  /** The ends have the type of the indices, unless those are to be {@code int}s all the same. */
  LoopBuilder(Cursor host, Instruction from, Instruction to, boolean isClosed, Type type) {
    this.host = host;
    this.from = from;
    this.to = to;
    named = host.place();
    extent = extent(host, from, to, isClosed, type);
    index = new Instruction(Instruction.Kind.INDEX, type, List.of(), host.place());
    loop.indices.add(index);
    steps = new Cursor(loop.steps, host.place(), List.of());
  }

  static LoopBuilder over(Cursor host, Instruction from, Instruction to) {
    return new LoopBuilder(host, from, to, false, from.type);
  }

  /** A loop of one index, which computes a scalar. */
  static LoopBuilder once(Cursor host) {
    return over(host, host.constant(0), host.constant(1));
  }

  static Instruction extent(
      Cursor host, Instruction from, Instruction to, boolean isClosed, Type type) {
    return host.convert(
        host.call(
            Cursor.RUNTIME,
            "extent",
            "(JJZJ)J",
            host.convert(from, Type.LONG_TYPE),
            host.convert(to, Type.LONG_TYPE),
            host.constant(isClosed ? 1 : 0),
            host.constant(type.equals(Type.INT_TYPE) ? (long) Integer.MAX_VALUE : Long.MAX_VALUE)),
        type);
  }

  /** The number of the range that an index stands for. */
  Instruction position() {
    return shift(steps, from, index);
  }

  static Instruction shift(Cursor steps, Instruction from, Instruction index) {
    Instruction distance = steps.convert(index, from.type);
    return from.constant() instanceof Number first && first.longValue() == 0
        ? distance
        : steps.apply(Opcodes.IADD, from, distance);
  }

  /** Adds the stages of a stream over this range, and gives the element after them. */
  Instruction element(Pipe pipe) {
    Instruction array = pipe.array();
    Instruction element = array == null ? position() : steps.load(array, position());
    for (Instruction stage : pipe.stages()) {
      at(stage.place);
      Type type = Pipe.after(stage, element.type);
      switch (stage.method()) {
        case "filter" -> loop.guards.add(apply(stage.operand(1), Type.INT_TYPE, element));
        case "peek" -> apply(stage.operand(1), Type.VOID_TYPE, element);
        case "boxed" -> element = steps.box(element, element.type);
        case "asLongStream", "asDoubleStream" -> element = steps.convert(element, type);
        default -> element = apply(stage.operand(1), type, element);
      }
    }
    at(host.place());
    return element;
  }

  void at(Place place) {
    steps = new Cursor(loop.steps, place, List.of());
  }

  Instruction apply(Instruction function, Type result, Instruction argument) {
    named = function.place.hasSource() ? function.place : named;
    return apply(steps, function, result, argument);
  }

  /** Calls a lambda's body itself, unless its arguments or its result need converting. */
  static Instruction apply(Cursor steps, Instruction function, Type result, Instruction argument) {
    InvokeDynamicInsnNode site = (InvokeDynamicInsnNode) function.code;
    MethodInsnNode body = Captures.bodyOf(function);
    List<Instruction> operands =
        new ArrayList<>(body == null ? List.of(function) : function.operands);
    operands.add(argument);
    MethodInsnNode call =
        body != null
            ? body
            : new MethodInsnNode(
                Opcodes.INVOKEINTERFACE,
                function.type.getInternalName(),
                site.name,
                site.bsmArgs[0].toString(),
                true);
    Type given = Type.getReturnType(call.desc);
    return steps.add(
        call, result.getSort() == Type.VOID ? given : result, operands.toArray(new Instruction[0]));
  }

  /**
   * Folds a value of each index that gets here. Returns the cell, which has the identity so far.
   */
  Instruction fold(Reducer reducer, boolean isCompensated, Instruction value) {
    Instruction identity =
        host.toBits(host.constant(Folds.identity(reducer, value.type, isCompensated)));
    Instruction cell = host.runtime("newCell", Cursor.CELL, identity);
    loop.folds.add(
        new Loop.Fold(reducer, isCompensated, steps.add(Opcodes.POP, Type.VOID_TYPE, cell, value)));
    return cell;
  }

  /** Adds the loop to the host code. */
  void launch() {
    Instruction launch =
        new Instruction(Instruction.Kind.LOOP, Type.VOID_TYPE, List.of(extent, from, to), named);
    host.add(launch).loop = loop;
  }
}
