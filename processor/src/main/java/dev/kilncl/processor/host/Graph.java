package dev.kilncl.processor.host;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A method's code in SSA form, with parameters of blocks where values merge. */
public final class Graph {
  /** Nothing jumps to it, and its parameters are the method's. */
  public final Block entry;

  /** Those that can be reached as of the last {@link #tidy}, each after those that dominate it. */
  public List<Block> blocks = List.of();

  Graph(Block entry) {
    this.entry = entry;
  }

  /**
   * Puts into a block's new list what is to stand for one instruction, which may be that itself.
   */
  public interface Rewrite {
    void apply(Instruction instruction, Cursor out);
  }

  public void rewrite(Rewrite rewrite) {
    for (Block block : blocks) {
      List<Instruction> out = new ArrayList<>();
      for (Instruction instruction : block.instructions) {
        instruction.operands.replaceAll(Instruction::current);
        rewrite.apply(instruction, new Cursor(out, instruction.place, instruction.handlers));
      }
      block.instructions = out;
    }
    tidy();
  }

  public List<Instruction> instructions() {
    return blocks.stream().flatMap(block -> block.instructions.stream()).toList();
  }

  /** For each block, the edges that lead to it. */
  public Map<Block, List<Edge>> incoming() {
    Map<Block, Set<Edge>> edges = new HashMap<>();
    blocks.forEach(block -> edges.put(block, new LinkedHashSet<>()));
    for (Block block : blocks) {
      block.exits().forEach(edge -> requireNonNull(edges.get(edge.target)).add(edge));
    }
    Map<Block, List<Edge>> lists = new HashMap<>();
    edges.forEach((block, own) -> lists.put(block, List.copyOf(own)));
    return lists;
  }

  /** For each value that is used, the instructions and the parameters that take it. */
  public Map<Instruction, List<Instruction>> users() {
    Map<Instruction, List<Instruction>> users = new HashMap<>();
    for (Instruction user : instructions()) {
      user.inputs()
          .forEach(value -> users.computeIfAbsent(value, key -> new ArrayList<>()).add(user));
      for (Edge edge : user.exits()) {
        for (int i = 0; i < edge.arguments.size(); i++) {
          users
              .computeIfAbsent(edge.arguments.get(i), key -> new ArrayList<>())
              .add(edge.target.parameters.get(i));
        }
      }
    }
    return users;
  }

  /** The blocks that can come again by way of only the chosen ones. */
  public Set<Block> cyclic(Predicate<Block> isChosen) {
    Map<Block, List<Block>> next = new HashMap<>();
    for (Block block : blocks) {
      next.put(block, block.exits().stream().map(edge -> edge.target).filter(isChosen).toList());
    }
    Set<Block> found = new HashSet<>();
    for (Block start : blocks) {
      Set<Block> seen = new HashSet<>();
      Deque<Block> open = new ArrayDeque<>(requireNonNull(next.get(start)));
      while (!open.isEmpty() && !seen.contains(start)) {
        Block block = open.pop();
        if (seen.add(block)) {
          open.addAll(requireNonNull(next.get(block)));
        }
      }
      if (seen.contains(start)) {
        found.add(start);
      }
    }
    return found;
  }

  /** Applies the replacements, drops what nothing needs, joins blocks, and finds the types. */
  public void tidy() {
    new Tidy(this).run();
  }
}
