package dev.kilncl.processor.lower;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.Namer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the pure expressions of one function into C. */
final class LowerExpressions {
  private final ProgramBuilder program;
  private final Surroundings surroundings;
  private final Namer names;
  private final Map<Variable, String> variables = new HashMap<>();

  private @Nullable String fault;

  private @Nullable String scratch;

  LowerExpressions(ProgramBuilder program, Surroundings surroundings, Namer names) {

    this.program = program;
    this.surroundings = surroundings;
    this.names = names;
  }

  String name(Variable variable) {
    return variables.computeIfAbsent(variable, unused -> names.name(variable.name()));
  }

  /** At most how many bytes a struct of the variables with these names takes. */
  long mostBytes(Set<String> named) {
    return variables.entrySet().stream()
        .filter(e -> named.contains(e.getValue()))
        .mapToLong(e -> mostBytes(e.getKey().type()))
        .sum();
  }

  private static long mostBytes(Type type) {
    if (type instanceof RecordType record) {
      return Long.BYTES + record.types().stream().mapToLong(LowerExpressions::mostBytes).sum();
    }
    return Long.BYTES
        * (type instanceof ArrayType array ? CArrays.MOST_FIELDS + array.depth() : 1L);
  }

  /** The parameter through which a function that can fault tells its caller. */
  String fault() {
    if (fault == null) {
      fault = names.name("fault");
    }
    return fault;
  }

  /** The parameter through which collective operations get their local memory. */
  String scratch() {
    if (scratch == null) {
      scratch = names.name("scratch");
    }
    return scratch;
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
          .initialiser(e.type(), program.tables.define(e))
          .cast(program.types.name(e.type()));
    } else if (node instanceof Expr.Construct e) {
      return program.types.record(e.type(), lower(e.components()));
    } else if (node instanceof Expr.Field e) {
      return lower(e.record())
          .member(program.types.field((RecordType) e.record().type(), e.index()));
    } else if (node instanceof Expr.View e) {
      return program.types.widen(lower(e.operand()), e.operand().type(), e.type());
    } else if (node instanceof Expr.Intrinsic e) {
      return program.intrinsics.lower(e, this);
    } else if (node instanceof Expr.Asserting e) {
      return CExpr.atom(program.asserting(e.className()));
    } else if (node instanceof Expr.Call e) {
      List<CExpr> arguments = lower(e.arguments());
      if (surroundings.effects().faults(e)) {
        arguments.add(CExpr.atom(fault()));
      }
      return new CExpr.Invoke(requireNonNull(surroundings.callees().get(e.function())), arguments);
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
