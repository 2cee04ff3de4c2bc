package dev.kilncl.processor.host;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.read.MethodCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;

/** Makes the graph of a method, by running its instructions on the values that they give. */
public final class GraphReader {
  /**
   * A block, and the variables and operands that it starts with.
   *
   * @param slots for each parameter, its place among the variables and then the operands
   */
  private record Start(
      Block block, AbstractInsnNode first, Frame<Instruction> frame, List<Integer> slots) {}

  private final MethodCode method;
  private final @Nullable Place caller;
  private final Operations operations = new Operations();
  private final Map<AbstractInsnNode, Start> starts = new HashMap<>();
  private final Deque<Start> open = new ArrayDeque<>();
  private final Set<LabelNode> targets = new HashSet<>();
  private final Map<AbstractInsnNode, Integer> numbers = new HashMap<>();
  private final Place declaration;

  private GraphReader(MethodCode method, @Nullable Place caller) {
    this.method = method;
    this.caller = caller;
    declaration = new Place(method.id(), method.declaration(), method.hasSource(), caller);
    for (AbstractInsnNode node : method.node.instructions) {
      numbers.put(node, numbers.size());
      targets.addAll(labels(node));
    }
  }

  /** Takes the place of the call that the graph is to be inlined for, if there is one. */
  public static Graph read(MethodCode method, @Nullable Place caller) {
    GraphReader reader = new GraphReader(method, caller);
    try {
      return reader.read();
    } catch (AnalyzerException e) {
      throw reader.declaration.refusal(
          Code.UNSUPPORTED, "This method has instructions that javac does not write");
    }
  }

  private Graph read() throws AnalyzerException {
    Graph graph = new Graph(new Block());
    List<Type> types = new ArrayList<>(List.of(Type.getArgumentTypes(method.node.desc)));
    if ((method.node.access & Opcodes.ACC_STATIC) == 0) {
      types.add(0, Type.getObjectType(method.owner));
    }
    Frame<Instruction> frame = new Frame<>(method.node.maxLocals, method.node.maxStack);
    int slot = 0;
    for (Type type : types) {
      Instruction parameter =
          new Instruction(Instruction.Kind.PARAMETER, type, List.of(), declaration);
      graph.entry.parameters.add(parameter);
      frame.setLocal(slot, parameter);
      slot += type.getSize();
    }
    jump(
        new Cursor(graph.entry.instructions, declaration, List.of()),
        method.node.instructions.getFirst(),
        frame);
    while (!open.isEmpty()) {
      read(open.pop());
    }
    graph.tidy();
    graph.rewrite(GraphReader::construct);
    return graph;
  }

  private void read(Start start) throws AnalyzerException {
    Frame<Instruction> frame = new Frame<>(start.frame);
    List<Instruction> out = start.block.instructions;
    for (AbstractInsnNode node = start.first; ; node = node.getNext()) {
      if (!node.equals(start.first) && targets.contains(node)) {
        jump(new Cursor(out, declaration, List.of()), node, frame);
        return;
      } else if (node.getOpcode() < 0) {
        continue;
      }
      int before = out.size();
      Place place = new Place(method.id(), method.position(node), method.hasSource(), caller);
      operations.cursor = new Cursor(out, place, List.of());
      frame.execute(node, operations);
      if (node.getOpcode() == Opcodes.GOTO || node.getOpcode() == Opcodes.RETURN) {
        operations.cursor.add(node, Type.VOID_TYPE);
      }
      if (out.size() > before && end(out.get(out.size() - 1), node, frame)) {
        return;
      }
    }
  }

  /** Gives an instruction its edges and handlers, and returns whether it ends its block. */
  private boolean end(Instruction last, AbstractInsnNode node, Frame<Instruction> frame) {
    labels(node).forEach(label -> last.edges.add(edge(label, frame, false)));
    if (node instanceof JumpInsnNode && node.getOpcode() != Opcodes.GOTO) {
      last.edges.add(edge(node.getNext(), frame, false));
    }
    List<Instruction.Handler> handlers = new ArrayList<>();
    for (TryCatchBlockNode range : method.node.tryCatchBlocks) {
      if (last.canThrow()
          && number(range.start) < number(node)
          && number(node) < number(range.end)) {
        handlers.add(new Instruction.Handler(range.type, edge(range.handler, frame, true)));
      }
    }
    last.handlers = handlers;
    return !last.edges.isEmpty() || last.returns() || last.opcode() == Opcodes.ATHROW;
  }

  private int number(AbstractInsnNode node) {
    return Objects.requireNonNull(numbers.get(node));
  }

  private void jump(Cursor cursor, AbstractInsnNode target, Frame<Instruction> frame) {
    Edge edge = edge(target, frame, false);
    cursor.jump(edge.target, edge.arguments);
  }

  /** A variable that is unset on this way has no use after it, so any value will do for it. */
  private Edge edge(AbstractInsnNode target, Frame<Instruction> frame, boolean isHandler) {
    Start start = starts.get(target);
    if (start == null) {
      start = start(target, frame, isHandler);
      starts.put(target, start);
      open.add(start);
    }
    List<Instruction> arguments = new ArrayList<>();
    for (int slot : start.slots) {
      Instruction value = get(frame, slot);
      arguments.add(value == null ? start.block.parameters.get(arguments.size()) : value);
    }
    return new Edge(start.block, arguments);
  }

  private Start start(AbstractInsnNode first, Frame<Instruction> frame, boolean isHandler) {
    Start start = new Start(new Block(), first, new Frame<>(frame), new ArrayList<>());
    int locals = frame.getLocals();
    for (int slot = 0; slot < locals + (isHandler ? 0 : frame.getStackSize()); slot++) {
      Instruction value = get(frame, slot);
      if (value != null) {
        Instruction parameter =
            new Instruction(Instruction.Kind.PARAMETER, value.type, List.of(), value.place);
        start.block.parameters.add(parameter);
        start.slots.add(slot);
        if (slot < locals) {
          start.frame.setLocal(slot, parameter);
        } else {
          start.frame.setStack(slot - locals, parameter);
        }
      }
    }
    if (isHandler) {
      start.frame.clearStack();
      start.frame.push(
          new Cursor(start.block.instructions, declaration, List.of())
              .add(Instruction.Kind.CAUGHT, Type.getType(Throwable.class)));
    }
    return start;
  }

  private static @Nullable Instruction get(Frame<Instruction> frame, int slot) {
    return slot < frame.getLocals()
        ? frame.getLocal(slot)
        : frame.getStack(slot - frame.getLocals());
  }

  /** A switch's default comes last. */
  private static List<LabelNode> labels(AbstractInsnNode node) {
    if (node instanceof TableSwitchInsnNode table) {
      return Stream.concat(table.labels.stream(), Stream.of(table.dflt)).toList();
    } else if (node instanceof LookupSwitchInsnNode table) {
      return Stream.concat(table.labels.stream(), Stream.of(table.dflt)).toList();
    }
    return node instanceof JumpInsnNode jump ? List.of(jump.label) : List.of();
  }

  /** Makes one instruction of a {@code new} and its constructor's call. */
  private static void construct(Instruction instruction, Cursor out) {
    if (instruction.method().equals("<init>") && instruction.operand(0).opcode() == Opcodes.NEW) {
      instruction.operands.remove(0).replaceBy(instruction);
      instruction.type = Type.getObjectType(instruction.owner());
    }
    if (instruction.opcode() != Opcodes.NEW) {
      out.keep(instruction);
    }
  }
}
