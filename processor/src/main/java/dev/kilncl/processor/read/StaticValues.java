package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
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
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Makes a function without parameters for a {@code static final} field, if evaluating its
 * initialiser again always gives the field's value.
 */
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

  Member read(FieldNode field) {
    Scope scope = new Scope(library, owner, locator, owner.id(field.name));
    List<Integer> ends = stores.getOrDefault(field.name, List.of());
    Position at = locator.field(field.name, code.get(ends.isEmpty() ? 0 : ends.get(0)));
    Function function = new Function(scope.id, at, List.of(), Primitive.VOID, List.of());
    try {
      List<AbstractInsnNode> part = ends.size() == 1 ? expression(ends.get(0)) : List.of();
      function = part.isEmpty() ? function : MethodReader.value(scope, initialiser, part, at);
      Expr value = only(function.body());
      if (field.desc.startsWith("[")) {
        Expr table = table(scope, field, value, at);
        return scope.finish(
            new Function(scope.id, at, List.of(), table.type(), List.of(new Stmt.Return(table))));
      } else if (value == null || Nodes.any(value, node -> !isFixed(node, ends.get(0)))) {
        throw FieldInstructions.refusal(owner, field, at);
      }
    } catch (Refusal refusal) {
      scope.refuseInstead(refusal);
    }
    return scope.finish(function);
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

  /** The JVM has set only the fields before the one at {@code end}. */
  private boolean isFixed(Node part, int end) {
    if (part instanceof Expr.Call call) {
      String prefix = owner.id("");
      List<Integer> set =
          call.function().startsWith(prefix)
              ? stores.get(call.function().substring(prefix.length()))
              : null;
      return call.function().contains("#<init>(") || (set != null && set.get(0) < end);
    }
    return Exprs.isPure(part) && !(part instanceof Expr.Construct made && made.type().isLambda());
  }

  private Expr table(Scope scope, FieldNode field, @Nullable Expr value, Position at) {
    String name = "The table " + ClassFile.display(owner.node.name, field.name);
    if (!ClassFile.has(field.access, Opcodes.ACC_PRIVATE)) {
      throw new Refusal(Code.TABLE, name + " is not private", at);
    }
    // A wrong shape has its own cure. Of an element, it matters only that it is no constant.
    for (Problem problem : scope.problems()) {
      if (problem.code() == Code.ARRAY_CREATION) {
        throw new Refusal(problem.code(), problem.text(), problem.position());
      }
    }
    if (!(value instanceof Expr.NewArray array)
        || array.elements().size() != array.type().fixedSize()
        || !(array.type().innermost() instanceof Primitive)
        || !array.elements().stream().allMatch(Constant.class::isInstance)) {
      throw new Refusal(Code.TABLE, name + " is not initialised with primitive constants", at);
    }
    Position change = new TableUses(scope, field, at).findChange();
    if (change != null) {
      throw new Refusal(Code.TABLE, name + " may be written or escape", change);
    }
    List<Integer> lengths = array.type().fixedLengths();
    return new Expr.Table(
        ArrayType.of(
            array.type().innermost(),
            lengths.size(),
            level -> new Origin.Fixed(scope.id, true, lengths.get(level))),
        array.elements().stream().map(Constant.class::cast).toList());
  }
}
