package dev.kilncl.processor.host;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Brings a graph into its simplest form after a pass has changed it. */
final class Tidy {
  private final Graph graph;

  Tidy(Graph graph) {
    this.graph = graph;
  }

  void run() {
    order();
    resolve();
    removeUnused();
    while (removeTrivialParameters()) {
      resolve();
    }
    joinBlocks();
    order();
    findTypes();
  }

  /** In reverse postorder. */
  private void order() {
    List<Block> done = new ArrayList<>();
    Set<Block> seen = new HashSet<>(List.of(graph.entry));
    Deque<Block> path = new ArrayDeque<>(List.of(graph.entry));
    Deque<Iterator<Edge>> left = new ArrayDeque<>(List.of(graph.entry.exits().iterator()));
    while (!path.isEmpty()) {
      if (!left.element().hasNext()) {
        left.pop();
        done.add(path.pop());
        continue;
      }
      Block next = left.element().next().target;
      if (seen.add(next)) {
        path.push(next);
        left.push(next.exits().iterator());
      }
    }
    Collections.reverse(done);
    graph.blocks = done;
  }

  private void resolve() {
    for (Instruction instruction : graph.instructions()) {
      instruction.operands.replaceAll(Instruction::current);
      instruction.exits().forEach(edge -> edge.arguments.replaceAll(Instruction::current));
      if (instruction.loop != null) {
        instruction.loop.steps.forEach(step -> step.operands.replaceAll(Instruction::current));
      }
    }
  }

  private void removeUnused() {
    Map<Block, List<Edge>> incoming = graph.incoming();
    Map<Instruction, List<Instruction>> merged = new HashMap<>();
    for (Block block : graph.blocks) {
      for (int i = 0; i < block.parameters.size(); i++) {
        merged.put(block.parameters.get(i), arguments(requireNonNull(incoming.get(block)), i));
      }
    }
    Deque<Instruction> open = new ArrayDeque<>(graph.entry.parameters);
    graph.instructions().stream().filter(each -> !each.isPure()).forEach(open::add);
    Set<Instruction> used = new HashSet<>();
    while (!open.isEmpty()) {
      Instruction value = open.pop();
      if (used.add(value)) {
        open.addAll(merged.getOrDefault(value, value.inputs()));
      }
    }
    for (Block block : graph.blocks) {
      block.instructions.removeIf(each -> !used.contains(each));
      removeParameters(block, requireNonNull(incoming.get(block)), each -> !used.contains(each));
    }
  }

  private static List<Instruction> arguments(List<Edge> edges, int parameter) {
    return edges.stream().map(edge -> edge.arguments.get(parameter).current()).toList();
  }

  private static boolean removeParameters(
      Block block, List<Edge> edges, Predicate<Instruction> isGone) {
    int before = block.parameters.size();
    for (int i = before - 1; i >= 0; i--) {
      if (isGone.test(block.parameters.get(i))) {
        block.parameters.remove(i);
        for (Edge edge : edges) {
          edge.arguments.remove(i);
        }
      }
    }
    return block.parameters.size() < before;
  }

  /** Replaces those that only one value reaches. */
  private boolean removeTrivialParameters() {
    Map<Block, List<Edge>> incoming = graph.incoming();
    boolean hasChanged = false;
    for (Block block : graph.blocks) {
      List<Edge> edges = requireNonNull(incoming.get(block));
      for (int i = 0; i < block.parameters.size(); i++) {
        Set<Instruction> values = new HashSet<>(arguments(edges, i));
        values.remove(block.parameters.get(i));
        if (values.size() == 1) {
          block.parameters.get(i).replaceBy(values.iterator().next());
        }
      }
      hasChanged |= removeParameters(block, edges, each -> !each.current().equals(each));
    }
    return hasChanged;
  }

  private void joinBlocks() {
    Map<Block, List<Edge>> incoming = graph.incoming();
    Set<Block> joined = new HashSet<>();
    for (Block block : graph.blocks) {
      while (!joined.contains(block) && block.last().opcode() == Opcodes.GOTO) {
        Block next = block.last().edges.get(0).target;
        if (requireNonNull(incoming.get(next)).size() > 1) {
          break;
        }
        block.instructions.remove(block.instructions.size() - 1);
        block.instructions.addAll(next.instructions);
        joined.add(next);
      }
    }
  }

  /** A reference's type is that of the values which reach it, if they agree. */
  private void findTypes() {
    Map<Block, List<Edge>> incoming = graph.incoming();
    for (Block block : graph.blocks.subList(1, graph.blocks.size())) {
      block.parameters.stream()
          .filter(Instruction::isReference)
          .forEach(each -> each.type = Instruction.NULL);
    }
    boolean hasChanged = true;
    while (hasChanged) {
      hasChanged = false;
      for (Block block : graph.blocks) {
        for (int i = 0; i < block.parameters.size(); i++) {
          for (Instruction argument : arguments(requireNonNull(incoming.get(block)), i)) {
            hasChanged |= widen(block.parameters.get(i), argument.type);
          }
        }
        block.instructions.forEach(Tidy::findType);
      }
    }
  }

  private static boolean widen(Instruction parameter, Type type) {
    Type before = parameter.type;
    if (parameter.isReference() && !type.equals(Instruction.NULL) && !type.equals(before)) {
      parameter.type = before.equals(Instruction.NULL) ? type : Instruction.OBJECT;
    }
    return !before.equals(parameter.type);
  }

  private static void findType(Instruction instruction) {
    if (instruction.opcode() == Opcodes.AALOAD) {
      Type array = instruction.operand(0).type;
      instruction.type = array.getSort() == Type.ARRAY ? Cursor.component(array) : array;
    } else if (instruction.calls(Cursor.GENERIC, "newLike")
        || (instruction.method().equals("clone") && instruction.owner().startsWith("["))
        || (instruction.owner().equals("java/util/Arrays")
            && instruction.method().startsWith("copyOf")
            && instruction.operands.stream().filter(Instruction::isReference).count() == 1)) {
      instruction.type = instruction.operand(0).type;
    }
  }
}
