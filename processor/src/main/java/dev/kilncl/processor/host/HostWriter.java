package dev.kilncl.processor.host;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** Writes a graph that has only the JVM's instructions as a method of the class of host code. */
public final class HostWriter {
  private static final String DESCRIPTOR =
      "(L" + Cursor.RUNTIME + ";[Ljava/lang/Object;)Ljava/lang/Object;";
  private static final String THROWABLE = "java/lang/Throwable";

  private final Graph graph;
  private final String file;
  private final MethodNode out;
  private final Linkage linkage;
  private final Slots slots;
  private final Map<Block, Label> labels = new HashMap<>();

  /** Where the exceptions with the same handlers land. */
  private final Map<List<Instruction.Handler>, Label> landings = new LinkedHashMap<>();

  private final Map<Label, Place> landingPlaces = new HashMap<>();
  private final Object[] frame;
  private int line;

  private HostWriter(Graph graph, String name, String file) {
    this.graph = graph;
    this.file = file;
    out = new MethodNode(Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC, name, DESCRIPTOR, null, null);
    linkage = new Linkage(out);
    slots = new Slots(graph);
    List<Object> locals =
        new ArrayList<>(List.of(Cursor.RUNTIME, "[Ljava/lang/Object;", THROWABLE));
    slots.types.forEach(type -> locals.add(inFrame(type)));
    frame = locals.toArray();
  }

  /** The graph's parameters and its result are boxed. Lines are those of one source file. */
  public static MethodNode write(Graph graph, String name, String file) {
    HostWriter writer = new HostWriter(graph, name, file);
    writer.start();
    graph.blocks.forEach(writer::block);
    writer.landings.forEach(writer::land);
    return writer.out;
  }

  /** Takes an internal name. Throws ASM's exception if a method is too large for a class file. */
  public static byte[] classFile(String name, String file, List<MethodNode> methods) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    int access = Opcodes.ACC_FINAL | Opcodes.ACC_SUPER | Opcodes.ACC_SYNTHETIC;
    writer.visit(Opcodes.V17, access, name, null, Instruction.OBJECT.getInternalName(), null);
    writer.visitSource(file, null);
    methods.forEach(method -> method.accept(writer));
    return writer.toByteArray();
  }

  private static Object inFrame(Type type) {
    return switch (type.getSort()) {
      case Type.INT -> Opcodes.INTEGER;
      case Type.LONG -> Opcodes.LONG;
      case Type.FLOAT -> Opcodes.FLOAT;
      case Type.DOUBLE -> Opcodes.DOUBLE;
      default -> type.getInternalName();
    };
  }

  private void start() {
    List<Type> types = new ArrayList<>(slots.types);
    types.add(0, Instruction.OBJECT);
    int slot = Slots.THROWN;
    for (Type type : types) {
      out.visitInsn(
          switch (type.getSort()) {
            case Type.INT -> Opcodes.ICONST_0;
            case Type.LONG -> Opcodes.LCONST_0;
            case Type.FLOAT -> Opcodes.FCONST_0;
            case Type.DOUBLE -> Opcodes.DCONST_0;
            default -> Opcodes.ACONST_NULL;
          });
      out.visitVarInsn(type.getOpcode(Opcodes.ISTORE), slot);
      slot += type.getSize();
    }
    for (int p = 0; p < graph.entry.parameters.size(); p++) {
      out.visitVarInsn(Opcodes.ALOAD, Slots.ARGUMENTS);
      out.visitLdcInsn(p);
      out.visitInsn(Opcodes.AALOAD);
      store(graph.entry.parameters.get(p));
    }
  }

  private Label label(Block block) {
    return labels.computeIfAbsent(block, unused -> new Label());
  }

  /** No two frames may have one offset. */
  private void mark(Label label, Object... stack) {
    out.visitLabel(label);
    out.visitFrame(Opcodes.F_NEW, frame.length, frame, stack.length, stack);
    out.visitInsn(Opcodes.NOP);
    line = 0;
  }

  private void block(Block block) {
    mark(label(block));
    for (Instruction instruction : block.instructions) {
      if (instruction.constant() != null) {
        continue;
      }
      Label start = new Label();
      out.visitLabel(start);
      if (line != instruction.place.lineIn(file)) {
        line = instruction.place.lineIn(file);
        out.visitLineNumber(line, start);
      }
      write(instruction);
      if (!instruction.handlers.isEmpty()) {
        Label end = new Label();
        Label landing = landings.computeIfAbsent(instruction.handlers, unused -> new Label());
        landingPlaces.putIfAbsent(landing, instruction.place);
        out.visitLabel(end);
        out.visitTryCatchBlock(start, end, landing, THROWABLE);
      }
    }
  }

  private void write(Instruction instruction) {
    if (instruction.kind == Instruction.Kind.CAUGHT) {
      out.visitVarInsn(Opcodes.ALOAD, Slots.THROWN);
      store(instruction);
      return;
    } else if (instruction.kind == Instruction.Kind.SELECT) {
      select(instruction);
      return;
    } else if (instruction.opcode() == Opcodes.INVOKEVIRTUAL
        && instruction.owner().equals(Cursor.RUNTIME)) {
      out.visitVarInsn(Opcodes.ALOAD, Slots.CALL);
    }
    String receiver = Linkage.receiver(instruction);
    for (Instruction operand : instruction.operands) {
      load(operand);
      if (receiver != null) {
        out.visitTypeInsn(Opcodes.CHECKCAST, receiver);
        receiver = null;
      }
    }
    if (instruction.edges.isEmpty()) {
      linkage.write(instruction);
      store(instruction);
    } else {
      branch(instruction);
    }
  }

  private void select(Instruction choice) {
    Label done = new Label();
    load(choice.operand(1));
    store(choice);
    load(choice.operand(0));
    out.visitJumpInsn(Opcodes.IFNE, done);
    load(choice.operand(2));
    store(choice);
    mark(done);
  }

  private void branch(Instruction jump) {
    int last = jump.edges.size() - 1;
    Label[] ways = Stream.generate(Label::new).limit(last + 1L).toArray(Label[]::new);
    if (jump.code instanceof TableSwitchInsnNode table) {
      out.visitTableSwitchInsn(table.min, table.max, ways[last], Arrays.copyOf(ways, last));
    } else if (jump.code instanceof LookupSwitchInsnNode table) {
      int[] keys = table.keys.stream().mapToInt(key -> key).toArray();
      out.visitLookupSwitchInsn(ways[last], keys, Arrays.copyOf(ways, last));
    } else if (jump.opcode() != Opcodes.GOTO) {
      out.visitJumpInsn(jump.opcode(), ways[0]);
    }
    for (int way = last; way >= 0; way--) {
      mark(ways[way]);
      follow(jump.edges.get(way));
    }
  }

  /** All arguments are read before any parameter is set. */
  private void follow(Edge edge) {
    edge.arguments.forEach(this::load);
    for (int i = edge.arguments.size() - 1; i >= 0; i--) {
      store(edge.target.parameters.get(i));
    }
    out.visitJumpInsn(Opcodes.GOTO, label(edge.target));
  }

  private void land(List<Instruction.Handler> handlers, Label landing) {
    Place place = requireNonNull(landingPlaces.get(landing));
    mark(landing, THROWABLE);
    out.visitVarInsn(Opcodes.ASTORE, Slots.THROWN);
    out.visitVarInsn(Opcodes.ALOAD, Slots.CALL);
    out.visitVarInsn(Opcodes.ALOAD, Slots.THROWN);
    out.visitLdcInsn("wait at " + place.describe() + " for faults before a handler");
    out.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL,
        Cursor.RUNTIME,
        "caught",
        "(Ljava/lang/Object;Ljava/lang/String;)V",
        false);
    for (Instruction.Handler handler : handlers) {
      if (handler.type() == null) {
        follow(handler.edge());
        return;
      }
      Label next = new Label();
      out.visitVarInsn(Opcodes.ALOAD, Slots.THROWN);
      linkage.test(handler.edge().target.last().place, "instanceof", handler.type());
      out.visitJumpInsn(Opcodes.IFEQ, next);
      follow(handler.edge());
      mark(next);
    }
    out.visitVarInsn(Opcodes.ALOAD, Slots.THROWN);
    out.visitInsn(Opcodes.ATHROW);
  }

  private void load(Instruction value) {
    if (value.constant() != null) {
      out.visitLdcInsn(value.constant());
    } else {
      out.visitVarInsn(value.type.getOpcode(Opcodes.ILOAD), slots.of(value));
    }
  }

  private void store(Instruction value) {
    if (slots.has(value)) {
      out.visitVarInsn(value.type.getOpcode(Opcodes.ISTORE), slots.of(value));
    } else if (value.getSize() > 0) {
      out.visitInsn(value.getSize() == 1 ? Opcodes.POP : Opcodes.POP2);
    }
  }
}
