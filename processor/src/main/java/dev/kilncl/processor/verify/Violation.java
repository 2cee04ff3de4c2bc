package dev.kilncl.processor.verify;

import dev.kilncl.processor.ir.IrPrinter;
import dev.kilncl.processor.ir.Node;

/** A rule of the IR that a node breaks. It is a fault in a pass, never in the user's code. */
final class Violation extends RuntimeException {
  private static final long serialVersionUID = 1;

  Violation(String problem, Node node) {
    super(problem + ", in: " + IrPrinter.print(node).lines().findFirst().orElse(""));
  }

  Violation(String problem) {
    super(problem);
  }

  static void require(boolean holds, String problem, Node node) {
    if (!holds) {
      throw new Violation(problem, node);
    }
  }
}
