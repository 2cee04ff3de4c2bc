package dev.kilncl.processor.parallel;

import dev.kilncl.processor.host.Block;
import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Edge;
import dev.kilncl.processor.host.Graph;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.host.Loop;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Keeps the results of folds on the device until the host needs them. Arithmetic on those moves
 * into the loops that use it, or to where the host does. Such a value is <em>pending</em>.
 */
final class ResidentScalars {
  /** A longer computation is not repeated wherever its result is used. */
  private static final int MAX_OPERATIONS = 48;

  /** Those that give Java's bits on a device, and never throw. */
  private static final Pattern EXACT =
      Pattern.compile(
          "java/lang/((Strict)?Math\\.(sqrt|abs|min|max|floor|ceil|rint|signum|copySign|fma|round)"
              + "|(Integer|Long|Float|Double)\\.(min|max|sum|compare|isNaN|isFinite|isInfinite))"
              + "|dev/kilncl/kernel/FloatMath\\.(sqrt|floor|ceil)");

  private final Graph graph;
  private final Aliases aliases;
  private final Kinds kinds;

  /** The blocks that can come again without a launch, which must not make one for a scalar. */
  private final Set<Block> sequential;

  /** With the number of operations behind each. */
  private final Map<Instruction, Integer> pending = new HashMap<>();

  private Map<Instruction, List<Instruction>> users;

  private ResidentScalars(Graph graph, Kinds kinds, Aliases aliases) {
    this.graph = graph;
    this.kinds = kinds;
    this.aliases = aliases;
    sequential =
        graph.cyclic(
            block ->
                block.instructions.stream().noneMatch(each -> each.kind == Instruction.Kind.LOOP));
    users = graph.users();
  }

  static void run(Graph graph, Kinds kinds, Callees callees, Aliases aliases) {
    ResidentScalars pass = new ResidentScalars(graph, kinds, aliases);
    Set<Instruction> inLoops = new HashSet<>();
    pass.sequential.forEach(block -> inLoops.addAll(block.instructions));
    graph.rewrite((each, out) -> pass.keepElement(each, out, inLoops.contains(each)));
    pass.findPending();
    graph.rewrite((each, out) -> pass.keepStore(each, out, inLoops.contains(each)));
    pass.passCells();
    pass.users = graph.users();
    for (Instruction each : graph.instructions()) {
      if (each.loop != null) {
        Captures.run(each.loop, callees, pass::isComputedInLoop);
      }
    }
    // What a kernel makes for itself may have no other use.
    graph.rewrite((each, out) -> pass.dropRecipe(each, out));
    pass.fetchAll();
  }

  private static boolean isExact(Instruction operation) {
    return (operation.kind == Instruction.Kind.SELECT && !operation.isReference())
        || (operation.isArithmetic() && operation.isPure())
        || (operation.opcode() == Opcodes.INVOKESTATIC
            && EXACT.matcher(operation.owner() + "." + operation.method()).matches());
  }

  /** An element that only loops use is read by the device. */
  private void keepElement(Instruction load, Cursor out, boolean isSequential) {
    if (!load.loadsElement()
        || load.isReference()
        || isSequential
        || !load.handlers.isEmpty()
        || !aliases.isHandle(load.operand(0))
        || !isOnlyForLoops(load)) {
      out.keep(load);
      return;
    }
    LoopBuilder loop = LoopBuilder.once(out);
    load.replaceBy(
        out.add(
            Instruction.Kind.CELL,
            load.type,
            toCell(loop, loop.steps.add(load.with(load.operands)), out)));
  }

  private boolean isOnlyForLoops(Instruction value) {
    List<Instruction> all = users.getOrDefault(value, List.of());
    return !all.isEmpty()
        && all.stream()
            .allMatch(
                user ->
                    user.loop != null
                        ? !user.operands.contains(value)
                        : (isExact(user) || user.lambdaTarget() != null) && isOnlyForLoops(user));
  }

  private static Instruction toCell(LoopBuilder loop, Instruction value, Cursor out) {
    Instruction cell = out.runtime("newCell", Cursor.CELL, out.constant(0L));
    loop.steps.store(cell, loop.index, loop.steps.toBits(value));
    loop.launch();
    return cell;
  }

  private void findPending() {
    Map<Block, List<Edge>> incoming = graph.incoming();
    Set<Instruction> merged = new HashSet<>();
    boolean hasChanged = true;
    while (hasChanged) {
      pending.clear();
      merged.forEach(parameter -> pending.put(parameter, 0));
      for (Block block : graph.blocks) {
        block.instructions.forEach(each -> notePending(each, sequential.contains(block)));
      }
      hasChanged = false;
      for (Block block : graph.blocks) {
        boolean mayMerge =
            !sequential.contains(block)
                && graph.instructions().stream()
                    .flatMap(each -> each.handlers.stream())
                    .noneMatch(handler -> handler.edge().target.equals(block));
        for (Edge edge : mayMerge ? Objects.requireNonNull(incoming.get(block)) : List.<Edge>of()) {
          for (int i = 0; i < edge.arguments.size(); i++) {
            hasChanged |=
                pending.containsKey(edge.arguments.get(i)) && merged.add(block.parameters.get(i));
          }
        }
      }
    }
    users = graph.users();
  }

  private void notePending(Instruction value, boolean isSequential) {
    if (value.kind == Instruction.Kind.CELL) {
      pending.put(value, 0);
    } else if (!isSequential
        && isExact(value)
        && value.operands.stream().anyMatch(pending::containsKey)) {
      int size = 1 + value.operands.stream().mapToInt(each -> pending.getOrDefault(each, 0)).sum();
      if (size <= MAX_OPERATIONS) {
        pending.put(value, size);
      }
    }
  }

  /** Whether the host will wait for a pending value anyway. */
  private boolean isFetched(Instruction value) {
    return users.getOrDefault(value, List.of()).stream()
        .anyMatch(
            user ->
                user.loop != null
                    ? user.operands.contains(value)
                    : user.kind != Instruction.Kind.PARAMETER
                        && user.lambdaTarget() == null
                        && (!pending.containsKey(user) || isFetched(user)));
  }

  /** The device stores a pending value. */
  private void keepStore(Instruction store, Cursor out, boolean isSequential) {
    if (!store.storesElement()
        || isSequential
        || !aliases.isHandle(store.operand(0))
        || !pending.containsKey(store.operand(2))) {
      out.keep(store);
      return;
    }
    LoopBuilder loop = LoopBuilder.once(out);
    loop.steps.add(store.with(store.operands));
    loop.launch();
  }

  /** Has the blocks whose parameters are pending take cells in their place. */
  private void passCells() {
    users = graph.users();
    Map<Instruction, Instruction> reads = new HashMap<>();
    for (Block block : graph.blocks) {
      for (int i = 0; i < block.parameters.size(); i++) {
        Instruction value = block.parameters.get(i);
        if (pending.containsKey(value)) {
          Instruction cell =
              new Instruction(Instruction.Kind.PARAMETER, Cursor.CELL, List.of(), value.place);
          Instruction read =
              new Instruction(Instruction.Kind.CELL, value.type, List.of(cell), value.place);
          block.parameters.set(i, cell);
          block.instructions.add(0, read);
          pending.put(read, 0);
          reads.put(value, read);
        }
      }
    }
    reads.forEach(Instruction::replaceBy);
    graph.rewrite(
        (jump, out) -> {
          for (Edge edge : jump.edges) {
            for (int i = 0; i < edge.arguments.size(); i++) {
              Instruction value = edge.arguments.get(i).current();
              if (edge.target.parameters.get(i).isReference() && !value.isReference()) {
                edge.arguments.set(i, cellOf(value, out));
              }
            }
          }
          out.keep(jump);
        });
  }

  private Instruction cellOf(Instruction value, Cursor out) {
    if (value.kind == Instruction.Kind.CELL) {
      return value.operand(0);
    }
    return pending.containsKey(value) && !isFetched(value)
        ? toCell(LoopBuilder.once(out), value, out)
        : out.runtime("newCell", Cursor.CELL, out.toBits(value));
  }

  /** An integer that the host has anyway lets a launch prove its indices. */
  private boolean isComputedInLoop(Instruction value) {
    if (value.opcode() == Opcodes.GETSTATIC) {
      return !kinds.isPlain(value.type) && !kinds.holdsArrays(value.type);
    }
    boolean isInteger = value.type.equals(Type.INT_TYPE) || value.type.equals(Type.LONG_TYPE);
    return pending.containsKey(value) && !(isInteger && isFetched(value));
  }

  private void dropRecipe(Instruction value, Cursor out) {
    if (!Captures.isRecipe(value) || !isUnused(value)) {
      out.keep(value);
    }
  }

  private boolean isUnused(Instruction recipe) {
    return users.getOrDefault(recipe, List.of()).stream()
        .allMatch(user -> user.loop != null || (Captures.isRecipe(user) && isUnused(user)));
  }

  /** Computes each pending value that is still used where that is, on the host. */
  private void fetchAll() {
    Map<Instruction, Instruction> forHandlers = new HashMap<>();
    for (Instruction each : graph.instructions()) {
      each.handlers.forEach(
          handler ->
              handler.edge().arguments.stream()
                  .filter(pending::containsKey)
                  .forEach(value -> forHandlers.put(value, value)));
    }
    graph.rewrite(
        (user, out) -> {
          if (pending.containsKey(user)) {
            forHandlers.computeIfPresent(
                user, (value, same) -> fetch(value, out, "for a variable that a handler uses"));
            return;
          }
          UnaryOperator<Instruction> onHost = value -> fetch(value, out, reason(user));
          user.operands.replaceAll(onHost);
          user.edges.forEach(
              edge ->
                  edge.arguments.replaceAll(
                      value -> fetch(value, out, "for a variable of the host")));
          user.handlers.forEach(
              handler ->
                  handler
                      .edge()
                      .arguments
                      .replaceAll(value -> forHandlers.getOrDefault(value, value)));
          if (user.loop != null) {
            fetchInputs(user.loop, onHost);
          }
          out.keep(user);
        });
  }

  private static void fetchInputs(Loop loop, UnaryOperator<Instruction> onHost) {
    for (Instruction input : loop.inputs()) {
      Instruction fetched = onHost.apply(input);
      loop.steps.forEach(step -> Collections.replaceAll(step.operands, input, fetched));
      loop.names.computeIfAbsent(fetched, unused -> loop.names.get(input));
    }
  }

  private Instruction fetch(Instruction value, Cursor out, String reason) {
    if (!pending.containsKey(value)) {
      return value;
    } else if (value.kind == Instruction.Kind.CELL) {
      Instruction bits =
          out.runtime(
              "bits", Type.LONG_TYPE, value.operand(0), out.constant(0), out.waitFor(reason));
      return out.fromBits(bits, value.type);
    }
    return out.add(
        value.with(value.operands.stream().map(each -> fetch(each, out, reason)).toList()));
  }

  private static String reason(Instruction user) {
    if (user.loop != null || user.calls(Cursor.RUNTIME, "extent")) {
      return "for a scalar that a range depends on";
    } else if (!user.edges.isEmpty()) {
      return "for a scalar that a condition depends on";
    } else if (user.returns()) {
      return "for the result";
    } else if (user.calls(Cursor.RUNTIME, "checkPresent")) {
      return "to learn whether the stream had an element";
    }
    return user.method().isEmpty() || user.owner().equals(Cursor.RUNTIME)
        ? "for a scalar that the host computes with"
        : "for an argument of " + CheckHostCode.name(user);
  }
}
