package dev.kilncl.processor.link;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies each function for the arrays that it is called with. Afterwards the type of every array
 * expression lists the arrays that it can be, which is all that later passes know about aliasing.
 */
public final class Specialise {
  /** Far above real kernels, and low enough to refuse a call tree that doubles at every level. */
  private static final int MAX_INLINED_SIZE = 250_000;

  private record Instance(String function, List<Type> arguments) {}

  private final Program generic;
  private final Map<Instance, Function> instances = new HashMap<>();
  private final Map<String, Function> byId = new HashMap<>();

  private Specialise(Program generic) {
    this.generic = generic;
  }

  public static Program run(Program generic) {
    Function kernel = generic.kernel();
    if (generic.inlinedSize() > MAX_INLINED_SIZE) {
      throw new Refusal(
          Code.TOO_LARGE,
          "With its calls expanded, this kernel has over " + MAX_INLINED_SIZE + " operations",
          kernel.position());
    }
    List<Type> arguments = new ArrayList<>();
    for (Variable parameter : kernel.parameters()) {
      arguments.add(
          parameter.type() instanceof ArrayType array
              ? new ArrayType(array.element(), List.of(new Origin.Argument(arguments.size())))
              : parameter.type());
    }
    Specialise pass = new Specialise(generic);
    return Program.reachableFrom(pass.instance(kernel, arguments), pass.byId);
  }

  private Function instance(Function function, List<Type> arguments) {
    Instance key = new Instance(function.id(), arguments);
    Function instance = instances.get(key);
    if (instance == null) {
      instance = new Inference(function, arguments).solve();
      instances.put(key, instance);
      byId.put(instance.id(), instance);
    }
    return instance;
  }

  /** Widens each variable's type by all that is assigned to it, until nothing changes. */
  private final class Inference extends Rewriter {
    private final Function function;
    private final Map<Integer, Type> types = new HashMap<>();
    private Type result;
    private boolean changed;

    Inference(Function function, List<Type> arguments) {
      this.function = function;
      this.result = function.result();
      for (int i = 0; i < arguments.size(); i++) {
        types.put(function.parameters().get(i).number(), arguments.get(i));
      }
    }

    Function solve() {
      List<Stmt> body;
      do {
        changed = false;
        body = statements(function.body());
      } while (changed);
      return new Function(
          function.id() + "@" + byId.size(),
          function.position(),
          function.parameters().stream().map(this::variable).toList(),
          result,
          body);
    }

    @Override
    protected Variable variable(Variable variable) {
      Type type = types.getOrDefault(variable.number(), variable.type());
      return new Variable(variable.number(), variable.name(), type);
    }

    @Override
    public Expr expression(Expr node) {
      if (node instanceof Expr.Call call) {
        List<Expr> arguments = expressions(call.arguments());
        Function callee =
            instance(generic.callee(call), arguments.stream().map(Expr::type).toList());
        return new Expr.Call(callee.id(), callee.result(), arguments, call.position());
      }
      return super.expression(node);
    }

    @Override
    public Stmt statement(Stmt node) {
      Stmt statement = super.statement(node);
      if (statement instanceof Stmt.Declare s && s.value() != null) {
        widen(s.variable(), s.value());
      } else if (statement instanceof Stmt.Assign s) {
        widen(s.variable(), s.value());
      } else if (statement instanceof Stmt.Return s && s.value() != null) {
        result = result.join(s.value().type());
      }
      return statement;
    }

    private void widen(Variable variable, Expr value) {
      Type wider = variable.type().join(value.type());
      if (!wider.equals(variable.type())) {
        types.put(variable.number(), wider);
        changed = true;
      }
    }
  }
}
