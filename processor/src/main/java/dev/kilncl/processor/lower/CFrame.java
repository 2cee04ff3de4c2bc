package dev.kilncl.processor.lower;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CStmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A resumable function in C. Its frame is a struct, and it starts with a switch that jumps to the
 * label after the pause that it is to resume from.
 */
final class CFrame {
  private final ProgramBuilder program;
  private final LowerExpressions expressions;
  private final Variable from;
  private final Variable frame;
  private final String type;
  private final Map<Variable, CExpr> initialisers = new HashMap<>();
  private final Set<Variable> fields = new LinkedHashSet<>();
  private final List<CStmt.Arm> resumptions = new ArrayList<>();

  CFrame(Function function, ProgramBuilder program, LowerExpressions expressions) {
    this.program = program;
    this.expressions = expressions;
    from = function.parameters().get(1);
    frame = function.parameters().get(2);
    type = program.types.newFrame();
  }

  void declared(Variable variable, CExpr value) {
    initialisers.put(variable, value);
  }

  void pause(Stmt.Pause node, List<CStmt> out) {
    fields.addAll(node.saved());
    for (Variable variable : node.saved()) {
      out.add(CStmt.assign(member(expressions.name(variable)), read(variable)));
    }
    CExpr number = CExpr.atom(node.number());
    String label = "kiln_resume_" + node.number();
    resumptions.add(
        new CStmt.Arm(List.of(number), false, List.of(new CStmt.Jump("goto", CExpr.atom(label)))));
    out.add(CStmt.result(number));
    out.add(new CStmt.Target(label));
    for (Variable variable : node.saved()) {
      out.add(CStmt.assign(read(variable), member(expressions.name(variable))));
    }
    for (Variable variable : node.recomputed()) {
      CExpr value = requireNonNull(initialisers.get(variable));
      out.add(
          CStmt.assign(
              read(variable),
              value instanceof CExpr.Braces
                  ? value.cast(program.types.name(variable.type()))
                  : value));
    }
  }

  /** Defines the struct once all pauses are known. The function's own arrays are in it too. */
  List<CStmt> prologue(List<CStmt.Define> storage) {
    StringBuilder struct = new StringBuilder("typedef struct {\n");
    for (Variable field : fields) {
      struct.append(
          "  " + program.types.name(field.type()) + " " + expressions.name(field) + ";\n");
    }
    List<CStmt> out = new ArrayList<>();
    for (CStmt.Define array : storage) {
      String name = array.name().substring(0, array.name().indexOf('['));
      struct.append("  " + array.type() + " " + array.name() + ";\n");
      out.add(new CStmt.Define(array.type() + " *", name, member(name)));
    }
    program.support.define(
        type, struct + (fields.isEmpty() ? "  char kiln_nothing;\n" : "") + "} " + type + ";");
    out.add(new CStmt.Select(read(from), resumptions));
    return out;
  }

  private CExpr read(Variable variable) {
    return CExpr.atom(expressions.name(variable));
  }

  private CExpr member(String name) {
    return new CExpr.Postfix(read(frame), "->" + name);
  }
}
