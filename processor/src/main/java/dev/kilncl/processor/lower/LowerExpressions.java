package dev.kilncl.processor.lower;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.Namer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the pure expressions of one function into C. */
final class LowerExpressions {
  private final ProgramBuilder program;
  private final Callees callees;
  private final Namer names;
  private final Map<Variable, String> variables = new HashMap<>();

  private @Nullable String fault;

  /** An entry has the struct itself, and any other function a pointer to it. */
  private boolean ownsFault;

  LowerExpressions(ProgramBuilder program, Callees callees, Namer names) {

    this.program = program;
    this.callees = callees;
    this.names = names;
  }

  String name(Variable variable) {
    String name = variables.get(variable);
    if (name == null) {
      name = newName(variable.name());
      variables.put(variable, name);
    }
    return name;
  }

  private String newName(String wanted) {
    int dot = wanted.indexOf('.');
    return dot < 0
        ? names.name(wanted)
        : names.derived(wanted.substring(0, dot), wanted.substring(dot + 1));
  }

  /** Makes an entry's variable the place that calls fault into. */
  void faultInto(Variable variable) {
    fault = name(variable);
    ownsFault = true;
  }

  /** The parameter through which a function that can fault tells its caller. */
  String faultParameter() {
    if (fault == null) {
      fault = names.name("fault");
    }
    return fault;
  }

  /** The address of the work-item's fault. */
  CExpr fault() {
    CExpr name = CExpr.atom(faultParameter());
    return ownsFault ? new CExpr.Prefix("&", name) : name;
  }

  /** The site at which the work-item has faulted, or 0. */
  CExpr faultSite() {
    return new CExpr.Postfix(CExpr.atom(faultParameter()), ownsFault ? ".site" : "->site");
  }

  List<CExpr> lower(List<Expr> nodes) {
    List<CExpr> lowered = new ArrayList<>();
    nodes.forEach(node -> lowered.add(lower(node)));
    return lowered;
  }

  CExpr lower(Expr node) {
    if (node instanceof Expr.Constant e) {
      return Literals.of(e);
    } else if (node instanceof Expr.Read e) {
      return CExpr.atom(name(e.variable()));
    } else if (node instanceof Expr.Convert e) {
      return program.operations.convert(e, lower(e.operand()));
    } else if (node instanceof Expr.Operation e) {
      return program.operations.operate(e, lower(e.operands()));
    } else if (node instanceof Expr.Conditional e) {
      return conditional(e);
    } else if (node instanceof Expr.Load e) {
      return e.array() instanceof Expr.Table table && table.type().depth() == 1
          ? CExpr.atom(program.tables.define(table)).at(lower(e.index()))
          : program.arrays.load((ArrayType) e.array().type(), lower(e.array()), lower(e.index()));
    } else if (node instanceof Expr.Length e) {
      return e.array() instanceof Expr.Table table
          ? CExpr.atom(table.type().fixedLengths().get(0))
          : lower(e.array()).member("length");
    } else if (node instanceof Expr.Table e) {
      return program
          .arrays
          .initialiser(e.type(), CExpr.atom(program.tables.define(e)))
          .cast(program.types.name(e.type()));
    } else if (node instanceof Expr.Construct e) {
      return program.types.record(e.type(), lower(e.components()));
    } else if (node instanceof Expr.Field e) {
      return lower(e.record())
          .member(program.types.field((RecordType) e.record().type(), e.index()));
    } else if (node instanceof Expr.View e) {
      return program.types.view(lower(e.operand()), e.operand().type(), e.type());
    } else if (node instanceof Expr.Undefined e) {
      return requireNonNull(program.types.placeholder(e.type()));
    } else if (node instanceof Expr.Intrinsic e) {
      return program.intrinsics.lower(e, this);
    } else if (node instanceof Expr.BuildValue e) {
      return CExpr.atom("KILN_" + e.name());
    } else if (node instanceof Expr.Asserting e) {
      return CExpr.atom(program.asserting(e.className()));
    } else if (node instanceof Expr.Call e) {
      List<CExpr> arguments = lower(e.arguments());
      if (callees.effects().faults(e)) {
        arguments.add(fault());
      }
      return new CExpr.Invoke(requireNonNull(callees.names().get(e.function())), arguments);
    }
    throw Nodes.unexpected(node);
  }

  private CExpr conditional(Expr.Conditional node) {
    CExpr condition = lower(node.condition());
    if (node.whenFalse().equals(Expr.Constant.FALSE)) {
      return condition.op("&&", lower(node.whenTrue()));
    } else if (node.whenTrue().equals(Expr.Constant.TRUE)) {
      return condition.op("||", lower(node.whenFalse()));
    }
    return new CExpr.Ternary(condition, lower(node.whenTrue()), lower(node.whenFalse()));
  }
}
