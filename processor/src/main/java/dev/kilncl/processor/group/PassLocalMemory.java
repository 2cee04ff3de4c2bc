package dev.kilncl.processor.group;

import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives a group kernel's function a parameter for the memory of each shared array, and one for the
 * scratch of its collective operations. OpenCL lets only an entry declare local memory.
 */
public final class PassLocalMemory extends Rewriter {
  private final Locals locals;
  private final List<Variable> parameters;
  private final Variable scratch;
  private boolean usesScratch;

  private PassLocalMemory(Function kernel) {
    locals = new Locals(kernel);
    parameters = new ArrayList<>(kernel.parameters());
    scratch = locals.variable("scratch", Origin.Memory.LOCAL.of(DeviceTypes.SLOT));
  }

  public static Plan run(Plan plan) {
    return plan.spec().isGroup() ? plan.map(PassLocalMemory::pass) : plan;
  }

  private static Program pass(Program program) {
    Function kernel = program.kernel();
    PassLocalMemory pass = new PassLocalMemory(kernel);
    List<Stmt> body = pass.statements(kernel.body());
    if (pass.usesScratch) {
      pass.parameters.add(pass.scratch);
    }
    return program.then(
        new Function(
            kernel.id(), kernel.position(), List.copyOf(pass.parameters), kernel.result(), body));
  }

  @Override
  public Stmt statement(Stmt node) {
    if (node instanceof Stmt.Declare s
        && s.value() instanceof Expr.NewArray array
        && array.type().isShared()) {
      Variable memory =
          locals.variable(
              s.variable().name() + ".elements", Origin.Memory.LOCAL.of(array.type().innermost()));
      parameters.add(memory);
      return new Stmt.Declare(
          s.variable(), new Expr.View(array.type(), new Expr.Read(memory), array.position()));
    }
    return super.statement(node);
  }

  @Override
  public Expr expression(Expr node) {
    if (!(node instanceof Expr.Intrinsic e) || !e.builtin().usesScratch()) {
      return super.expression(node);
    }
    usesScratch = true;
    List<Expr> operands = new ArrayList<>(e.operands());
    operands.add(new Expr.Read(scratch));
    return new Expr.Intrinsic(e.builtin(), e.type(), operands, e.position());
  }
}
