package dev.kilncl.processor.host;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Type;

/**
 * Gives each value of a graph a local variable of the JVM. A variable keeps one type, so that every
 * block has the same frame. Values that stay within their block share variables.
 */
final class Slots {
  /** Those for the runtime's object, the arguments and the exception that has been caught. */
  static final int CALL = 0;

  static final int ARGUMENTS = 1;
  static final int THROWN = 2;

  /** The erased type of each variable after those. */
  final List<Type> types = new ArrayList<>();

  private final Map<Instruction, Integer> slots = new HashMap<>();
  private final Map<Type, Deque<Integer>> free = new HashMap<>();
  private int next = THROWN + 1;

  Slots(Graph graph) {
    Map<Instruction, Block> homes = new HashMap<>();
    graph.blocks.forEach(block -> block.instructions.forEach(each -> homes.put(each, block)));
    Map<Instruction, Instruction> lastUsers = new HashMap<>();
    Set<Instruction> lasting = new LinkedHashSet<>();
    for (Block block : graph.blocks) {
      lasting.addAll(block.parameters);
      for (Instruction user : block.instructions) {
        for (Instruction value : used(user)) {
          lastUsers.put(value, user);
          if (!block.equals(homes.get(value)) && value.constant() == null) {
            lasting.add(value);
          }
        }
      }
    }
    lasting.forEach(value -> slots.put(value, add(value)));
    for (Instruction instruction : graph.instructions()) {
      if (lastUsers.containsKey(instruction)
          && !lasting.contains(instruction)
          && instruction.constant() == null) {
        Integer spare = free(instruction).poll();
        slots.put(instruction, spare == null ? add(instruction) : spare);
      }
      for (Instruction value : used(instruction)) {
        if (slots.containsKey(value)
            && !lasting.contains(value)
            && instruction.equals(lastUsers.get(value))) {
          free(value).push(of(value));
        }
      }
    }
  }

  private static Set<Instruction> used(Instruction user) {
    Set<Instruction> used = new LinkedHashSet<>(user.operands);
    user.exits().forEach(edge -> used.addAll(edge.arguments));
    return used;
  }

  private Deque<Integer> free(Instruction value) {
    return free.computeIfAbsent(Cursor.erase(value.type), type -> new ArrayDeque<>());
  }

  private int add(Instruction value) {
    types.add(Cursor.erase(value.type));
    next += value.getSize();
    return next - value.getSize();
  }

  /** Whether a value has one, which a constant and a value without users do not. */
  boolean has(Instruction value) {
    return slots.containsKey(value);
  }

  int of(Instruction value) {
    return requireNonNull(slots.get(value));
  }
}
