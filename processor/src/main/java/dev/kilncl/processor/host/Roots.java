package dev.kilncl.processor.host;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.Type;

/** Tells the runtime, before each array that a loop of the host makes, which handles are live. */
public final class Roots {
  private final Predicate<Instruction> isHandle;
  private final Map<Block, Set<Instruction>> liveIn = new HashMap<>();

  private Roots(Predicate<Instruction> isHandle) {
    this.isHandle = isHandle;
  }

  public static void run(
      Graph graph, Predicate<Instruction> isHandle, Predicate<Instruction> allocates) {
    Roots pass = new Roots(isHandle);
    Map<Instruction, List<Instruction>> roots = new HashMap<>();
    boolean hasChanged = true;
    while (hasChanged) {
      hasChanged = false;
      for (int b = graph.blocks.size() - 1; b >= 0; b--) {
        hasChanged |= pass.visit(graph.blocks.get(b), allocates, roots);
      }
    }
    Set<Block> cyclic = graph.cyclic(block -> true);
    graph.blocks.stream()
        .filter(block -> !cyclic.contains(block))
        .forEach(block -> block.instructions.forEach(roots::remove));
    graph.rewrite(
        (instruction, out) -> {
          List<Instruction> live = roots.get(instruction);
          if (live != null) {
            out.runtime("collect", Type.VOID_TYPE, out.pack(Instruction.OBJECT, live));
          }
          out.keep(instruction);
        });
  }

  private boolean visit(
      Block block, Predicate<Instruction> allocates, Map<Instruction, List<Instruction>> roots) {
    Set<Instruction> live = new LinkedHashSet<>();
    for (int i = block.instructions.size() - 1; i >= 0; i--) {
      Instruction instruction = block.instructions.get(i);
      live.remove(instruction);
      for (Edge edge : instruction.exits()) {
        live.addAll(liveIn.getOrDefault(edge.target, Set.of()));
        edge.arguments.stream().filter(isHandle).forEach(live::add);
      }
      instruction.operands.stream().filter(isHandle).forEach(live::add);
      if (allocates.test(instruction)) {
        roots.put(instruction, List.copyOf(live));
      }
    }
    block.parameters.forEach(live::remove);
    return !live.equals(liveIn.put(block, live));
  }
}
