package dev.kilncl.processor.heap;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.read.StandIns;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps records from hiding a loop from the proofs and the schedules. A function takes in the small
 * callees that its records go through, and their components become variables.
 */
public final class DissolveValues {
  private static final int LARGEST_CALLEE = 1500;

  private final Map<String, Function> done = new HashMap<>();

  /** The functions whose loops depend on what is in their callers' records. */
  private final Set<String> dissolved = new HashSet<>();

  private DissolveValues() {}

  /** Group kernels have no schedules. */
  public static LinkedKernel run(LinkedKernel kernel) {
    if (kernel.spec().isGroup()) {
      return kernel;
    }
    DissolveValues pass = new DissolveValues();
    Program changed = kernel.program().map(pass::rewrite);
    return kernel.with(Program.reachableFrom(changed.kernel(), changed.functions()));
  }

  private Function rewrite(Function function) {
    Function result = function;
    if (hidesLoop(function)) {
      result = SplitRecords.run(withCallees(function));
      if (reachesThroughRecords(function)) {
        dissolved.add(function.id());
      }
    }
    done.put(function.id(), result);
    return result;
  }

  /** A loop carries a record or reaches an array or an index through one, or a stream is in use. */
  private boolean hidesLoop(Function function) {
    return Nodes.any(
        function.body(),
        node ->
            node instanceof Expr.Call call
                ? (StandIns.isOne(call.function()) || dissolved.contains(call.function()))
                    && passesRecords(call)
                : node instanceof Stmt.Loop && Nodes.any(node, DissolveValues::usesRecord));
  }

  private static boolean usesRecord(Node node) {
    return node instanceof Stmt.Assign s
        ? s.variable().type() instanceof RecordType
        : reaches(node);
  }

  /**
   * Its callers then hold what its loops need to know. That is not so for a record that one
   * carries.
   */
  private boolean reachesThroughRecords(Function function) {
    return Nodes.any(
        function.body(),
        node ->
            node instanceof Expr.Call call
                ? dissolved.contains(call.function()) && passesRecords(call)
                : node instanceof Stmt.Loop && Nodes.any(node, DissolveValues::reaches));
  }

  /** A call takes a record that holds an array, or any record to compute an index. */
  private static boolean reaches(Node node) {
    if (node instanceof Expr.Load || node instanceof Stmt.Store) {
      return Nodes.any(
          Nodes.children(node).get(1),
          part -> part instanceof Expr.Call call && passesRecords(call));
    }
    return node instanceof Expr.Call call
        && call.arguments().stream()
            .anyMatch(
                value ->
                    value.type() instanceof RecordType record
                        && !record.isLambda()
                        && record.allOrigins().findAny().isPresent());
  }

  private static boolean passesRecords(Expr.Call call) {
    return call.type() instanceof RecordType
        || call.arguments().stream().anyMatch(value -> value.type() instanceof RecordType);
  }

  private Function withCallees(Function function) {
    return InlineCalls.run(
        function,
        id -> {
          Function callee = requireNonNull(done.get(id));
          List<Node> nodes = Nodes.find(Node.class, callee.body());
          boolean isWanted =
              callee.signature().anyMatch(RecordType.class::isInstance)
                  && nodes.size() <= LARGEST_CALLEE
                  && nodes.stream().noneMatch(Expr.NewArray.class::isInstance);
          return isWanted ? withCallees(callee) : null;
        });
  }
}
