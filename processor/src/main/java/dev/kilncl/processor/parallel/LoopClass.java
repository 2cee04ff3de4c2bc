package dev.kilncl.processor.parallel;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.host.Loop;
import dev.kilncl.processor.host.Place;
import dev.kilncl.processor.read.Methods;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Writes the class file of a kernel that runs some loops one after the other for each index. */
final class LoopClass {
  private static final String PACKAGE = "kiln/loops/";

  /** What the kernel takes after its indices. */
  final List<Instruction> inputs;

  final List<Loop.Fold> folds = new ArrayList<>();
  final String descriptor;

  /** What its line numbers stand for. */
  final List<Position> places = new ArrayList<>();

  private final List<Loop> loops = new ArrayList<>();
  private final List<Type> results = new ArrayList<>();
  private final boolean compensates;
  private final MethodNode method;
  private final Map<Instruction, Integer> slots = new HashMap<>();
  private int next;

  LoopClass(List<Instruction> launches, Position declaration, boolean compensates) {
    this.compensates = compensates;
    places.add(declaration);
    launches.forEach(launch -> loops.add(requireNonNull(launch.loop)));
    inputs = loops.stream().flatMap(loop -> loop.inputs().stream()).distinct().toList();
    loops.forEach(loop -> folds.addAll(loop.folds));
    for (Loop.Fold fold : folds) {
      results.addAll(Collections.nCopies(isCompensated(fold) ? 2 : 1, fold.value().type));
    }
    List<Instruction> parameters = new ArrayList<>(loops.get(0).indices);
    parameters.addAll(inputs);
    descriptor =
        Type.getMethodDescriptor(
            folds.isEmpty() ? Type.VOID_TYPE : Type.getObjectType(tuple()),
            parameters.stream().map(each -> each.type).toArray(Type[]::new));
    method = new MethodNode(Opcodes.ACC_STATIC, "run", descriptor, null, null);
    for (Instruction parameter : parameters) {
      method.visitParameter(name(parameter), 0);
      slots.put(parameter, allocate(parameter));
    }
    loops.forEach(this::write);
    finish();
  }

  boolean isCompensated(Loop.Fold fold) {
    return compensates && fold.isCompensated();
  }

  private String name(Instruction parameter) {
    return loops.stream()
        .map(loop -> loop.names.get(parameter))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(
            parameter.kind == Instruction.Kind.INDEX
                ? "index"
                : folds.stream().anyMatch(fold -> fold.cell().equals(parameter))
                    ? "result"
                    : parameter.type.getSort() == Type.ARRAY ? "array" : "value");
  }

  private String tuple() {
    return PACKAGE
        + "Folds"
        + results.stream().map(Type::getDescriptor).collect(Collectors.joining());
  }

  private int allocate(Instruction value) {
    next += value.getSize();
    return next - value.getSize();
  }

  private void write(Loop loop) {
    for (int i = 0; i < loop.indices.size(); i++) {
      slots.put(loop.indices.get(i), slot(loops.get(0).indices.get(i)));
    }
    for (Loop.Fold fold : loop.folds) {
      slots.put(fold.store(), allocate(fold.value()));
      method.visitLdcInsn(Folds.identity(fold.reducer(), fold.value().type, fold.isCompensated()));
      method.visitVarInsn(fold.value().type.getOpcode(Opcodes.ISTORE), slot(fold.store()));
    }
    Label end = new Label();
    for (Instruction step : loop.steps) {
      mark(step.place);
      if (step.opcode() == Opcodes.POP) {
        load(step.operand(1));
        method.visitVarInsn(step.operand(1).type.getOpcode(Opcodes.ISTORE), slot(step));
      } else if (step.constant() == null) {
        write(step);
      }
      if (loop.guards.contains(step)) {
        load(step);
        method.visitJumpInsn(Opcodes.IFEQ, end);
      }
    }
    method.visitLabel(end);
  }

  private void write(Instruction step) {
    if (step.kind == Instruction.Kind.SELECT) {
      Label otherwise = new Label();
      Label done = new Label();
      load(step.operand(0));
      method.visitJumpInsn(Opcodes.IFEQ, otherwise);
      load(step.operand(1));
      method.visitJumpInsn(Opcodes.GOTO, done);
      method.visitLabel(otherwise);
      load(step.operand(2));
      method.visitLabel(done);
    } else {
      step.operands.forEach(this::load);
      step.code.clone(Map.of()).accept(method);
    }
    if (step.getSize() > 0) {
      slots.put(step, allocate(step));
      method.visitVarInsn(step.type.getOpcode(Opcodes.ISTORE), slot(step));
    }
  }

  private void mark(Place place) {
    if (!places.get(places.size() - 1).equals(place.shown())) {
      places.add(place.shown());
      Label label = new Label();
      method.visitLabel(label);
      method.visitLineNumber(places.size(), label);
    }
  }

  private void load(Instruction value) {
    if (value.constant() != null) {
      method.visitLdcInsn(value.constant());
    } else {
      method.visitVarInsn(value.type.getOpcode(Opcodes.ILOAD), slot(value));
    }
  }

  private int slot(Instruction value) {
    return requireNonNull(slots.get(value));
  }

  private void finish() {
    Label start = new Label();
    LabelNode first = new LabelNode(start);
    method.instructions.insert(new LineNumberNode(1, first));
    method.instructions.insert(first);
    if (folds.isEmpty()) {
      method.visitInsn(Opcodes.RETURN);
      return;
    }
    method.visitTypeInsn(Opcodes.NEW, tuple());
    method.visitInsn(Opcodes.DUP);
    for (Loop.Fold fold : folds) {
      method.visitVarInsn(fold.value().type.getOpcode(Opcodes.ILOAD), slot(fold.store()));
      if (isCompensated(fold)) {
        method.visitInsn(Opcodes.DCONST_0);
      }
    }
    method.visitMethodInsn(Opcodes.INVOKESPECIAL, tuple(), "<init>", constructor(), false);
    method.visitInsn(Opcodes.ARETURN);
  }

  private String constructor() {
    return Type.getMethodDescriptor(Type.VOID_TYPE, results.toArray(new Type[0]));
  }

  /** The same for two that give the same kernel. */
  List<Object> identity() {
    return List.of(
        ByteBuffer.wrap(bytes("")), places, folds.stream().map(Loop.Fold::reducer).toList());
  }

  /** Adds it to the library under a name of its own, and returns the id of its method. */
  String define(Methods methods, String name) {
    if (!folds.isEmpty()) {
      methods.define(tupleBytes(), List.of(new Position("Folds", "of", "", 0)));
    }
    methods.define(bytes(name), places);
    return (PACKAGE + name).replace('/', '.') + "#" + method.name + descriptor;
  }

  private byte[] bytes(String name) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(
        Opcodes.V17,
        Opcodes.ACC_FINAL,
        PACKAGE + name,
        null,
        Instruction.OBJECT.getInternalName(),
        null);
    method.accept(writer);
    return writer.toByteArray();
  }

  /** A record with a component for each result. */
  private byte[] tupleBytes() {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(
        Opcodes.V17,
        Opcodes.ACC_FINAL | Opcodes.ACC_RECORD,
        tuple(),
        null,
        "java/lang/Record",
        null);
    MethodVisitor code = writer.visitMethod(0, "<init>", constructor(), null, null);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Record", "<init>", "()V", false);
    int slot = 1;
    for (int i = 0; i < results.size(); i++) {
      String type = results.get(i).getDescriptor();
      writer.visitRecordComponent("part" + i, type, null);
      writer.visitField(Opcodes.ACC_FINAL, "part" + i, type, null, null);
      code.visitVarInsn(Opcodes.ALOAD, 0);
      code.visitVarInsn(results.get(i).getOpcode(Opcodes.ILOAD), slot);
      code.visitFieldInsn(Opcodes.PUTFIELD, tuple(), "part" + i, type);
      slot += results.get(i).getSize();
    }
    code.visitInsn(Opcodes.RETURN);
    code.visitMaxs(0, 0);
    return writer.toByteArray();
  }
}
