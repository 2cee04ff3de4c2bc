package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.structure.BasicBlock;
import dev.kilncl.processor.structure.Structure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/**
 * Makes the function for a method. An instance method takes its receiver first, and a record's
 * constructor returns the record.
 */
final class MethodReader {
  private final Scope scope;
  private final MethodNode method;
  private final Bytecode code;
  private final Position declaration;
  private final BasicBlock entry;
  private final OperandStack stack;

  private MethodReader(Scope scope, MethodNode method, List<AbstractInsnNode> code, Position at) {
    this.scope = scope;
    this.method = method;
    this.code = new Bytecode(code);
    this.declaration = at;
    this.entry = new BasicBlock(-1, at);
    this.stack = new OperandStack(scope, method.maxStack, entry, code.get(0));
  }

  /** Problems go to the scope. */
  static Function method(Scope scope, MethodNode method) {
    Position at = scope.locator.declaration();
    String name = ClassFile.display(scope.owner.node.name, method.name);
    if (ClassFile.has(method.access, Opcodes.ACC_SYNCHRONIZED)) {
      scope.note(new Refusal(Code.SYNCHRONIZED, name + " is synchronized", at));
    }
    try {
      if (ClassFile.has(method.access, Opcodes.ACC_NATIVE | Opcodes.ACC_ABSTRACT)) {
        throw new Refusal(Code.UNSUPPORTED, name + " has no Java body", at);
      } else if (method.instructions.size() == 0) {
        throw new Refusal(Code.LIBRARY, "The class file has no code for " + name, at);
      }
      return new MethodReader(scope, method, Bytecode.instructions(method), at).read(method.desc);
    } catch (Refusal refusal) {
      scope.note(refusal);
      return new Function(scope.id, at, List.of(), Primitive.VOID, List.of());
    }
  }

  /** Reads the part of a static initialiser that ends by setting a field, as giving that value. */
  static Function value(Scope scope, MethodNode method, List<AbstractInsnNode> part, Position at) {
    FieldInsnNode store = (FieldInsnNode) part.get(part.size() - 1);
    return new MethodReader(scope, method, part, at).read("()" + store.desc);
  }

  private Function read(String descriptor) {
    String self = Types.descriptor(scope.owner.node.name);
    boolean isConstructor = method.name.equals("<init>");
    Type result = scope.type(isConstructor ? self : Types.result(descriptor), declaration);
    Construction construction =
        isConstructor ? new Construction(scope, (RecordType) result, stack) : null;
    Values values = new Values(scope, construction);
    LocalVariables variables = new LocalVariables(scope, values, stack, new Webs(code.blocks));
    List<Variable> parameters = new ArrayList<>();
    int slot = ClassFile.has(method.access, Opcodes.ACC_STATIC) ? 0 : 1;
    if (isConstructor) {
      variables.bind(0, Operand.Marker.SELF);
    } else if (slot > 0) {
      parameters.add(variables.parameter(0, "this", scope.type(self, declaration)));
    }
    List<String> types = Types.parameters(descriptor);
    for (int i = 0; i < types.size(); i++) {
      String name = scope.locator.parameter(types.size() - 1 - i);
      parameters.add(variables.parameter(slot, name, scope.type(types.get(i), declaration)));
      slot += Types.slots(types.get(i));
    }
    Instructions instructions = new Instructions(scope, stack, values, variables, construction);
    Exits exits = new Exits(scope, code, stack, values, instructions, result, construction);
    readBlocks(instructions, exits, new Edges(scope, stack, values));
    List<Stmt> body =
        scope.problems().isEmpty()
            ? Structure.run(entry, variables.all(), scope.locals, scope.locator.hasSource())
            : List.of();
    return new Function(scope.id, declaration, List.copyOf(parameters), result, body);
  }

  private void readBlocks(Instructions instructions, Exits exits, Edges edges) {
    Set<AbstractInsnNode> guarded = guarded();
    entry.end(declaration, new BasicBlock.Jump(edges.add(entry, code.blocks.get(0), List.of())));
    for (Bytecode.Block block : code.blocks) {
      BasicBlock read = edges.enter(block);
      if (read == null) {
        continue;
      }
      boolean wasGuarded = false;
      for (AbstractInsnNode instruction : block.instructions) {
        if (guarded.contains(instruction) && !wasGuarded) {
          scope.note(
              new Refusal(
                  Code.TRY, "Device code cannot use try", scope.locator.attempt(instruction)));
        }
        wasGuarded = guarded.contains(instruction);
        stack.moveTo(instruction);
        try {
          if (instruction != block.last() || !exits.reads(block)) {
            instructions.read(instruction);
          }
        } catch (AnalyzerException e) {
          throw Values.unusual(scope.locator.at(instruction));
        }
      }
      exits.end(block, read, edges);
    }
  }

  /** The instructions inside a {@code try}, but for the one that javac puts around a lock's use. */
  private Set<AbstractInsnNode> guarded() {
    Set<AbstractInsnNode> guarded = new HashSet<>();
    for (TryCatchBlockNode range : method.tryCatchBlocks) {
      AbstractInsnNode third = Bytecode.next(Bytecode.next(Bytecode.next(range.handler)));
      AbstractInsnNode node = range.start;
      while (third.getOpcode() != Opcodes.MONITOREXIT && node != null && node != range.end) {
        guarded.add(node);
        node = node.getNext();
      }
    }
    return guarded;
  }
}
