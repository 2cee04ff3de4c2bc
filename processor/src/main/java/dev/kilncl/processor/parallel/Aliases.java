package dev.kilncl.processor.parallel;

import dev.kilncl.processor.host.Edge;
import dev.kilncl.processor.host.Graph;
import dev.kilncl.processor.host.Instruction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;

/**
 * Finds the values of host code that may be one array, by merging the sets of all that flow into
 * each other. Those that a loop or a parameter is linked to are <em>handles</em>.
 */
final class Aliases {
  private static final String ELEMENT = "[]";

  /** Some values, and for each component or for their elements, the set of those. */
  private static final class Group {
    Group parent = this;
    final Map<String, Group> parts = new HashMap<>();

    /** The groups that have handles if this has. */
    final List<Group> linked = new ArrayList<>();

    boolean isHandle;
    boolean isWritten;

    /** Whether the host makes some of them row by row, and whether some lie in one piece. */
    boolean isTable;

    boolean isWhole;

    Group root() {
      while (!parent.parent.equals(parent)) {
        parent = parent.parent;
      }
      return parent;
    }
  }

  private final Kinds kinds;
  private final Map<Instruction, Group> groups = new HashMap<>();
  private final List<Group> all = new ArrayList<>();

  Aliases(Graph graph, Kinds kinds) {
    this.kinds = kinds;
    List<Instruction> seeds = new ArrayList<>(graph.entry.parameters);
    for (Instruction instruction : graph.instructions()) {
      visit(instruction);
      if (instruction.kind == Instruction.Kind.LOOP) {
        instruction.inputs().forEach(input -> addCaptured(input, seeds));
      } else if (instruction.kind == Instruction.Kind.CELL || ArrayCalls.isOwn(instruction)) {
        seeds.addAll(instruction.operands);
        seeds.add(instruction);
      }
    }
    for (Instruction parameter : graph.entry.parameters) {
      markWhole(parameter);
    }
    all.forEach(group -> group.parts.values().forEach(part -> link(group, part)));
    Deque<Group> open = new ArrayDeque<>();
    seeds.stream().filter(this::isCarrier).forEach(seed -> open.add(of(seed)));
    while (!open.isEmpty()) {
      Group group = open.pop().root();
      if (!group.isHandle) {
        group.isHandle = true;
        open.addAll(group.linked);
      }
    }
    all.stream()
        .filter(group -> group.root().isWhole)
        .toList()
        .forEach(group -> within(group).forEach(part -> part.isWhole = true));
  }

  private static void addCaptured(Instruction value, List<Instruction> seeds) {
    seeds.add(value);
    if (Captures.isRecipe(value)) {
      value.operands.forEach(operand -> addCaptured(operand, seeds));
    }
  }

  private boolean isCarrier(Instruction value) {
    return groups.containsKey(value) || kinds.holdsArrays(value.type);
  }

  private Group of(Instruction value) {
    return groups.computeIfAbsent(value, unused -> newGroup()).root();
  }

  private Group newGroup() {
    all.add(new Group());
    return all.get(all.size() - 1);
  }

  private Group part(Group whole, String name) {
    return whole.root().parts.computeIfAbsent(name, unused -> newGroup()).root();
  }

  private static void link(Group a, Group b) {
    a.root().linked.add(b);
    b.root().linked.add(a);
  }

  private static void merge(Group first, Group second) {
    Group kept = first.root();
    Group gone = second.root();
    if (!kept.equals(gone)) {
      gone.parent = kept;
      kept.linked.addAll(gone.linked);
      kept.isWritten |= gone.isWritten;
      kept.isTable |= gone.isTable;
      kept.isWhole |= gone.isWhole;
      Map<String, Group> parts = Map.copyOf(gone.parts);
      gone.parts.clear();
      parts.forEach(
          (name, part) -> merge(kept.root().parts.computeIfAbsent(name, unused -> part), part));
    }
  }

  private void visit(Instruction instruction) {
    for (Edge edge : instruction.exits()) {
      for (int i = 0; i < edge.arguments.size(); i++) {
        flow(edge.arguments.get(i), edge.target.parameters.get(i));
      }
    }
    int opcode = instruction.opcode();
    Instruction first = instruction.operands.isEmpty() ? instruction : instruction.operand(0);
    if (isOrigin(instruction)) {
      markWhole(instruction);
    } else if (instruction.code instanceof MultiANewArrayInsnNode array && isCarrier(instruction)) {
      boolean isWhole = kinds.isPlain(Type.getType(array.desc.substring(array.dims)));
      of(instruction).isWhole |= isWhole;
      of(instruction).isTable |= !isWhole;
    } else if (instruction.method().equals("<init>") && kinds.isHolder(instruction.type)) {
      instruction.operands.stream()
          .filter(this::isCarrier)
          .forEach(each -> link(of(instruction), of(each)));
    } else if (!isCarrier(first)) {
      return;
    } else if (opcode == Opcodes.CHECKCAST) {
      flow(first, instruction);
    } else if (opcode == Opcodes.AALOAD || opcode == Opcodes.GETFIELD) {
      place(first, instruction, instruction);
    } else if (instruction.storesElement() || opcode == Opcodes.PUTFIELD) {
      place(first, instruction, instruction.operand(instruction.operands.size() - 1));
      of(first).isWritten |= kinds.isFlat(first.type);
    }
    if (ArrayCalls.copies(instruction)) {
      Instruction target = instruction.isReference() ? instruction : instruction.operand(2);
      if (isCarrier(first) && isCarrier(target)) {
        link(of(first), of(target));
        of(target).isWritten = true;
      }
    }
  }

  private void flow(Instruction from, Instruction to) {
    if (isCarrier(from) || (isCarrier(to) && from.kind == Instruction.Kind.PARAMETER)) {
      merge(of(from), of(to));
    }
  }

  private void place(Instruction whole, Instruction access, Instruction value) {
    if (isCarrier(value)) {
      merge(
          part(of(whole), access.code instanceof FieldInsnNode field ? field.name : ELEMENT),
          of(value));
    }
  }

  private void markWhole(Instruction value) {
    if (isCarrier(value)) {
      of(value).isWhole = true;
    }
  }

  /** Whether other host code gives it, as a Java value that holds arrays. */
  boolean isOrigin(Instruction value) {
    if (value.kind != Instruction.Kind.CODE || !kinds.holdsArrays(value.type)) {
      return false;
    }
    return switch (value.opcode()) {
      case Opcodes.MULTIANEWARRAY -> false;
      case Opcodes.AALOAD, Opcodes.GETFIELD, Opcodes.CHECKCAST -> !isCarrier(value.operand(0));
      default ->
          !value.method().equals("<init>") && !ArrayCalls.isOwn(value) && !ArrayCalls.copies(value);
    };
  }

  /** A group, and all that its values hold. */
  private static Set<Group> within(Group whole) {
    Set<Group> found = new HashSet<>();
    Deque<Group> open = new ArrayDeque<>(List.of(whole));
    while (!open.isEmpty()) {
      Group group = open.pop().root();
      if (found.add(group)) {
        open.addAll(group.parts.values());
      }
    }
    return found;
  }

  boolean isHandle(Instruction value) {
    return groups.containsKey(value) && of(value).isHandle;
  }

  /** Whether it is a handle, or a lambda or a stream that holds one. */
  boolean leadsToHandle(Instruction value) {
    return isHandle(value)
        || (Captures.isRecipe(value) && value.operands.stream().anyMatch(this::leadsToHandle));
  }

  /** Whether it may be or hold an array of arrays that the host has made row by row. */
  boolean holdsTable(Instruction value) {
    return within(of(value)).stream().anyMatch(group -> group.isTable);
  }

  /** Whether it may lie in one piece with its rows, which then cannot be replaced. */
  boolean isWhole(Instruction value) {
    return of(value).isWhole;
  }

  /** Notes that a loop writes the array at some path, such as {@code .layers[].bias}. */
  void noteWritten(Instruction value, String path) {
    Group group = of(value);
    for (String step : path.split("\\.|(?=\\[)", -1)) {
      group = step.isEmpty() ? group : part(group, step);
    }
    within(group).forEach(each -> each.isWritten = true);
  }

  /** Whether the program may write an array that it is or holds. */
  boolean isWritten(Instruction value) {
    return within(of(value)).stream().anyMatch(group -> group.isWritten);
  }
}
