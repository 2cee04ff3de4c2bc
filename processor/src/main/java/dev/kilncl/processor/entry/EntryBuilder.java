package dev.kilncl.processor.entry;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Shorthand.op;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Schedule;
import java.util.ArrayList;
import java.util.List;

/** Collects an entry's parameters, and makes the nodes that need its numbers or its position. */
final class EntryBuilder {
  final Locals locals = new Locals();

  private final Position position;
  private final List<Variable> parameters = new ArrayList<>();
  private final List<Binding> bindings = new ArrayList<>();

  EntryBuilder(Position position) {
    this.position = position;
  }

  Expr parameter(String name, Type type, String word) {
    return parameter(name, type, new Binding.Single(word));
  }

  Expr parameter(String name, Type type, Binding binding) {
    Variable parameter = locals.variable(name, type);
    int place = (int) bindings.stream().filter(b -> !(b instanceof Binding.Computed)).count();
    parameters.add(place, parameter);
    bindings.add(place, binding);
    return new Expr.Read(parameter);
  }

  Expr intrinsic(Builtin builtin, Type type, Expr... operands) {
    return new Expr.Intrinsic(builtin, type, List.of(operands), position);
  }

  Stmt perform(Builtin builtin, Expr... operands) {
    return new Stmt.Evaluate(intrinsic(builtin, Primitive.VOID, operands));
  }

  /** Asks one of OpenCL's work-item functions. */
  Expr query(Builtin function, Primitive type, int dimension) {
    return intrinsic(function, type, Expr.Constant.of(dimension));
  }

  /** Declares memory at the end of {@code out}, which must be the entry's top level. */
  Expr allocate(String name, ArrayType memory, Expr length, List<Stmt> out) {
    return locals.hold(name, intrinsic(Builtin.ALLOCATE, memory, length), out);
  }

  /** Declares so many elements of local memory, aligned for vectors, with any contents. */
  Expr localMemory(String name, Type element, Expr length, List<Stmt> out) {
    Expr units =
        length instanceof Expr.Constant known
            ? Expr.Constant.of(
                ((int) known.bits() * element.bytes() - 1) / DeviceTypes.UNIT_BYTES + 1)
            : op(
                op(op(length, MULTIPLY, element.bytes()), ADD, DeviceTypes.UNIT_BYTES - 1),
                DIVIDE,
                DeviceTypes.UNIT_BYTES);
    Expr memory = allocate("memory", Origin.Memory.LOCAL.of(DeviceTypes.UNIT), units, out);
    return locals.hold(
        name,
        view(
            Origin.Memory.LOCAL.of(element),
            offset(memory, intrinsic(Builtin.LOCAL_START, Primitive.INT))),
        out);
  }

  /** Declares the memory that a scheduled function takes last, and returns it. */
  List<Expr> memoryFor(Function function, Schedule schedule, List<Stmt> out) {
    List<Variable> all = function.parameters();
    List<Expr> memory = new ArrayList<>();
    for (Expr length : schedule.memory()) {
      Variable taken = all.get(all.size() - schedule.memory().size() + memory.size());
      ArrayType type = (ArrayType) taken.type();
      memory.add(
          type.origins().get(0) == Origin.Memory.LOCAL
              ? localMemory(taken.name(), type.element(), length, out)
              : allocate(taken.name(), type, length, out));
    }
    return memory;
  }

  Expr offset(Expr memory, Expr elements) {
    return intrinsic(Builtin.OFFSET, memory.type(), memory, elements);
  }

  Expr view(Type type, Expr value) {
    return value.type().equals(type) ? value : new Expr.View(type, value, position);
  }

  Expr call(Function callee, List<Expr> arguments) {
    return new Expr.Call(callee.id(), callee.result(), arguments, position);
  }

  Stmt loop(Expr test, List<Stmt> body, Stmt update) {
    return new Stmt.Loop(locals.label("loop"), true, test, body, List.of(update));
  }

  /** A loop whose counter is declared with it. */
  Stmt loop(Expr.Read counter, Expr first, Expr test, List<Stmt> body, Stmt update) {
    return new Stmt.Block(
        locals.label("for"),
        List.of(new Stmt.Declare(counter.variable(), first), loop(test, body, update)));
  }

  Expr.Read variable(String name, Type type) {
    return new Expr.Read(locals.variable(name, type));
  }

  Entry build(Program callees, List<Stmt> body) {
    Function entry = new Function("entry", position, List.copyOf(parameters), Primitive.VOID, body);
    return new Entry(callees.then(entry), List.copyOf(bindings));
  }
}
