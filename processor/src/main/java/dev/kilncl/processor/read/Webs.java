package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.read.Bytecode.Block;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds a method's variables. A slot holds many in turn, so each is a web: stores, and the loads
 * that they reach, joined wherever two stores reach one load.
 */
final class Webs {
  /** One variable. */
  static final class Web {
    final int slot;

    /** Where it is stored, and then where it is loaded. */
    final List<AbstractInsnNode> uses = new ArrayList<>();

    /** How many stores it has, counting a parameter's first value. */
    int stores;

    private Web parent = this;

    Web(int slot) {
      this.slot = slot;
    }

    private Web root() {
      Web web = this;
      while (web.parent != web) {
        web.parent = web.parent.parent;
        web = web.parent;
      }
      return web;
    }
  }

  private record Entering(Block block, Web web) {}

  private final Map<AbstractInsnNode, Web> loads = new LinkedHashMap<>();
  private final Map<AbstractInsnNode, Web> stores = new LinkedHashMap<>();
  private final Map<Integer, Web> parameters = new HashMap<>();
  private final Map<Block, Map<Integer, Web>> atEnd = new HashMap<>();
  private final Queue<Entering> pending = new ArrayDeque<>();

  Webs(List<Block> blocks) {
    for (Block block : blocks) {
      atEnd.put(block, new HashMap<>());
      for (AbstractInsnNode instruction : block.instructions) {
        visit(instruction, block);
      }
    }
    while (!pending.isEmpty()) {
      Entering entering = pending.remove();
      Web web = entering.web();
      for (Block predecessor : entering.block().predecessors) {
        web.root().parent = current(predecessor, web.slot).root();
      }
      if (entering.block() == blocks.get(0)) {
        parameters.put(web.slot, web);
      }
    }
    parameters.values().forEach(web -> web.root().stores++);
    for (Map.Entry<AbstractInsnNode, Web> store : stores.entrySet()) {
      store.getValue().root().stores++;
      store.getValue().root().uses.add(store.getKey());
    }
    for (Map.Entry<AbstractInsnNode, Web> load : loads.entrySet()) {
      load.getValue().root().uses.add(load.getKey());
    }
  }

  private void visit(AbstractInsnNode instruction, Block block) {
    int slot =
        instruction instanceof VarInsnNode variable
            ? variable.var
            : instruction instanceof IincInsnNode increment ? increment.var : -1;
    if (slot >= 0 && !Bytecode.isStore(instruction.getOpcode())) {
      loads.put(instruction, current(block, slot));
    }
    if (slot >= 0 && !Bytecode.isLoad(instruction.getOpcode())) {
      Web web = new Web(slot);
      stores.put(instruction, web);
      requireNonNull(atEnd.get(block)).put(slot, web);
    }
  }

  /** What a slot holds after as much of a block as has been visited. */
  private Web current(Block block, int slot) {
    Map<Integer, Web> slots = requireNonNull(atEnd.get(block));
    Web web = slots.get(slot);
    if (web == null) {
      web = new Web(slot);
      slots.put(slot, web);
      pending.add(new Entering(block, web));
    }
    return web;
  }

  Web loadedBy(AbstractInsnNode instruction) {
    return requireNonNull(loads.get(instruction)).root();
  }

  Web storedBy(AbstractInsnNode instruction) {
    return requireNonNull(stores.get(instruction)).root();
  }

  Web parameter(int slot) {
    return parameters.computeIfAbsent(slot, Web::new).root();
  }
}
