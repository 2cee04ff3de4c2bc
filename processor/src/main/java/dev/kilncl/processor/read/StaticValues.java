package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Constants;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** Finds what the initialiser of a {@code static final} field says about its value. */
final class StaticValues {
  private final Library library;
  private final ClassFile owner;
  private final MethodNode initialiser;
  private final Locator locator;
  private final List<AbstractInsnNode> code;

  /** For each field, where in the code it is set. */
  private final Map<String, List<Integer>> stores = new HashMap<>();

  private final Set<AbstractInsnNode> jumpTargets = new HashSet<>();
  private final @Nullable Frame<BasicValue>[] frames;

  StaticValues(Library library, ClassFile owner, MethodNode initialiser) throws AnalyzerException {
    this.library = library;
    this.owner = owner;
    this.initialiser = initialiser;
    locator = library.locator(owner, initialiser);
    code = Bytecode.instructions(initialiser);
    frames = new Analyzer<>(new BasicInterpreter()).analyze(owner.node.name, initialiser);
    for (int i = 0; i < code.size(); i++) {
      for (LabelNode label : Bytecode.labels(code.get(i))) {
        jumpTargets.add(Bytecode.next(label));
      }
      if (code.get(i) instanceof FieldInsnNode store
          && store.getOpcode() == Opcodes.PUTSTATIC
          && store.owner.equals(owner.node.name)) {
        stores.computeIfAbsent(store.name, name -> new ArrayList<>()).add(i);
      }
    }
  }

  /** Dependencies are added where the answer rests on them. */
  StaticField read(FieldNode field, Set<Dependency> dependencies) {
    List<Integer> ends = stores.getOrDefault(field.name, List.of());
    if (ends.size() != 1 || ends.get(0) == 0 || jumpTargets.contains(code.get(ends.get(0)))) {
      return new StaticField(field);
    }
    Scope scope = new Scope(library, owner, locator, owner.id(field.name));
    int end = ends.get(0);
    Expr value = null;
    List<Constant> components = List.of();
    try {
      List<AbstractInsnNode> part = expression(end);
      Position at = locator.field(field.name, code.get(end));
      Expr initial =
          part.isEmpty() ? null : only(MethodReader.value(scope, initialiser, part, at).body());
      if (initial != null) {
        value = known(scope, field, initial, end, at);
        components = components(scope, initial, end, at);
      }
    } catch (Refusal unreadable) {
      // The runtime reads the field instead.
    }
    String made = madeClass(field, code.get(end - 1));
    if (value != null || made != null) {
      scope.dependOn(owner, field.name);
      dependencies.addAll(scope.dependencies());
    }
    return new StaticField(field, value, made, components);
  }

  /** The class of the object or the array that an instruction has certainly just made. */
  private static @Nullable String madeClass(FieldNode field, AbstractInsnNode last) {
    int opcode = last.getOpcode();
    if (last instanceof MethodInsnNode call && call.name.equals("<init>")) {
      return Types.name(call.owner);
    }
    boolean isArray =
        opcode == Opcodes.NEWARRAY
            || opcode == Opcodes.MULTIANEWARRAY
            || Bytecode.storesElement(opcode);
    return isArray && field.desc.startsWith("[") ? field.desc : null;
  }

  private @Nullable Expr known(Scope scope, FieldNode field, Expr value, int end, Position at) {
    if (value instanceof Expr.Construct lambda && lambda.type().isLambda()) {
      return lambda.components().isEmpty() ? lambda : null;
    } else if (isMadeAgain(field, value)) {
      return value;
    } else if (field.desc.startsWith("[")) {
      return table(scope, field, value, at);
    }
    return Constants.evaluate(value, leaf -> earlier(scope, leaf, end));
  }

  /** Only of a record, since reflection can change the final fields of any other object. */
  private List<Constant> components(Scope scope, Expr value, int end, Position at) {
    List<Constant> components = new ArrayList<>();
    for (Expr argument : storedArguments(scope, value, at)) {
      Constant known =
          argument instanceof Constant literal
              ? literal
              : Constants.evaluate(argument, leaf -> earlier(scope, leaf, end));
      if (known == null) {
        return List.of();
      }
      components.add(known);
    }
    return List.copyOf(components);
  }

  /** Is empty unless the value is a new record that takes its arguments as they are. */
  private List<Expr> storedArguments(Scope scope, Expr value, Position at) {
    if (value instanceof Expr.Construct vector && !vector.type().isLambda()) {
      return vector.components();
    }
    if (!(value instanceof Expr.OnObjects e && e.op() instanceof ObjectOp.New made)) {
      return List.of();
    }
    ClassFile type = library.classFile(made.className(), at);
    String member = "<init>" + made.descriptor();
    MethodNode constructor = type.method(member);
    if (constructor == null || !RecordConstructors.onlyStores(type, constructor)) {
      return List.of();
    }
    scope.dependOn(type, member);
    return e.operands();
  }

  /** The runtime cannot look into these objects, and their identity means nothing. */
  private boolean isMadeAgain(FieldNode field, Expr value) {
    return field.desc.startsWith("Ljava/util/Optional")
        ? owner.isJdk
        : value instanceof Expr.Call call
            && call.function().startsWith("java.lang.invoke.MethodHandles#byteArrayViewVarHandle(")
            && isFixedOrder(call.arguments().get(1));
  }

  private boolean isFixedOrder(Expr order) {
    if (order instanceof Expr.OnObjects e && e.op() instanceof ObjectOp.GetStatic get) {
      FieldNode own =
          get.field().owner().equals(owner.binaryName()) ? owner.field(get.field().name()) : null;
      return own == null
          ? get.field().owner().equals("java.nio.ByteOrder")
          : (own.access & Opcodes.ACC_FINAL) != 0;
    }
    return order instanceof Expr.Call call && call.function().contains("ByteOrder#nativeOrder(");
  }

  /** The JVM has set only the fields before the one at {@code end}. */
  private @Nullable Constant earlier(Scope scope, Expr leaf, int end) {
    if (leaf instanceof Expr.OnObjects e
        && e.op() instanceof ObjectOp.GetStatic get
        && get.field().owner().equals(owner.binaryName())
        && stores.getOrDefault(get.field().name(), List.of(end)).get(0) < end
        && library.staticField(get.field(), e.position(), scope.dependencies()).value()
            instanceof Constant known) {
      // The fields' own fingerprints do not show their order.
      scope.dependOn(owner, initialiser.name + initialiser.desc);
      return known;
    }
    return null;
  }

  /** The instructions of the statement that ends with a store, if they are one plain expression. */
  private List<AbstractInsnNode> expression(int end) {
    int start = end;
    while (start > 0 && height(start) > 0 && !jumpTargets.contains(code.get(start))) {
      AbstractInsnNode instruction = code.get(--start);
      if (instruction instanceof VarInsnNode || !Bytecode.labels(instruction).isEmpty()) {
        return List.of();
      }
    }
    return height(start) == 0 && height(end) == 1 ? code.subList(start, end + 1) : List.of();
  }

  private int height(int index) {
    Frame<BasicValue> frame = frames[initialiser.instructions.indexOf(code.get(index))];
    return frame == null ? -1 : frame.getStackSize();
  }

  private static @Nullable Expr only(List<Stmt> body) {
    return body.size() == 2 && body.get(1) instanceof Stmt.Return only ? only.value() : null;
  }

  /** Returns null unless it is a rectangle of constants that nothing can change. */
  private @Nullable Expr table(Scope scope, FieldNode field, Expr value, Position at) {
    Rectangle shape = Rectangle.of(value);
    if (shape == null
        || !(shape.type() instanceof Primitive)
        || !shape.elements().stream().allMatch(Constant.class::isInstance)) {
      return null;
    }
    // No code but the JDK's own can get at its tables, and the runtime cannot.
    if (!owner.isJdk
        && (!ClassFile.has(field.access, Opcodes.ACC_PRIVATE)
            || new TableUses(scope, field, at).canChange())) {
      return null;
    }
    return new Expr.Table(
        shape.typed(scope.id, true), shape.elements().stream().map(Constant.class::cast).toList());
  }
}
