package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.structure.BasicBlock;
import dev.kilncl.processor.structure.Structure;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** Makes the function for a method. An instance method or a constructor takes its object first. */
final class MethodReader {
  private final Scope scope;
  private final MethodNode method;
  private final Bytecode code;
  private final Position declaration;
  private final BasicBlock entry;
  private final OperandStack stack;

  private MethodReader(Scope scope, MethodNode method, Bytecode code, Position at) {
    this.scope = scope;
    this.method = method;
    this.code = code;
    this.declaration = at;
    this.entry = new BasicBlock(-1, at);
    this.stack =
        new OperandStack(scope, method.maxStack, entry, code.blocks.get(0).instructions.get(0));
  }

  /** A method that cannot be read at all is nothing but its refusal. */
  static Function method(Scope scope, MethodNode method) {
    Position at = scope.locator.declaration();
    String name = ClassFile.display(scope.owner.node.name, method.name);
    try {
      if (ClassFile.has(method.access, Opcodes.ACC_SYNCHRONIZED)) {
        throw new Refusal(Code.SYNCHRONIZED, name + " is synchronized", at);
      } else if (ClassFile.has(method.access, Opcodes.ACC_NATIVE | Opcodes.ACC_ABSTRACT)) {
        throw new Refusal(Code.UNSUPPORTED, name + " has no Java body", at);
      } else if (method.instructions.size() == 0) {
        throw new Refusal(Code.LIBRARY, "The class file has no code for " + name, at);
      }
      Bytecode code = new Bytecode(Bytecode.instructions(method), method.tryCatchBlocks);
      return new MethodReader(scope, method, code, at).read(method.desc);
    } catch (Refusal refusal) {
      scope.refuse(refusal);
      return new Function(scope.id, at, List.of(), Primitive.VOID, List.of());
    }
  }

  /** Reads the part of a static initialiser that ends by setting a field, as giving that value. */
  static Function value(Scope scope, MethodNode method, List<AbstractInsnNode> part, Position at) {
    FieldInsnNode store = (FieldInsnNode) part.get(part.size() - 1);
    return new MethodReader(scope, method, new Bytecode(part, List.of()), at)
        .read("()" + store.desc);
  }

  private Function read(String descriptor) {
    Type result = scope.type(Types.result(descriptor), declaration);
    Values values = new Values(scope);
    LocalVariables variables = new LocalVariables(scope, values, stack, new Webs(code.blocks));
    List<Variable> parameters = new ArrayList<>();
    int slot = ClassFile.has(method.access, Opcodes.ACC_STATIC) ? 0 : 1;
    if (slot > 0) {
      Type self = scope.type(Types.descriptor(scope.owner.node.name), declaration);
      parameters.add(variables.parameter(0, "this", self));
    }
    List<String> types = Types.parameters(descriptor);
    for (int i = 0; i < types.size(); i++) {
      String name = scope.locator.parameter(types.size() - 1 - i);
      parameters.add(variables.parameter(slot, name, scope.type(types.get(i), declaration)));
      slot += Types.slots(types.get(i));
    }
    readBlocks(
        new Instructions(scope, stack, values, variables),
        new Exits(scope, code, stack, values, result),
        new Edges(scope, stack, values));
    List<Stmt> body =
        Structure.run(entry, variables.all(), scope.locals, scope.locator.hasSource());
    return new Function(scope.id, declaration, List.copyOf(parameters), result, body);
  }

  private void readBlocks(Instructions instructions, Exits exits, Edges edges) {
    Handlers handlers = new Handlers(scope, stack, edges);
    entry.end(declaration, new BasicBlock.Jump(edges.add(entry, code.blocks.get(0), List.of())));
    for (Bytecode.Block block : code.blocks) {
      BasicBlock read = edges.enter(block);
      if (read == null) {
        continue;
      }
      int guarded = -1;
      for (AbstractInsnNode instruction : block.instructions) {
        stack.moveTo(instruction);
        if (instruction == block.last() && !block.handlers.isEmpty()) {
          guarded = handlers.begin(read);
        }
        try {
          if (instruction != block.last() || !exits.reads(block)) {
            instructions.read(instruction);
          }
        } catch (AnalyzerException e) {
          throw Values.unusual(scope.locator.at(instruction));
        }
      }
      if (guarded < 0) {
        exits.end(block, read, edges);
        continue;
      } else if (block.successors.isEmpty()) {
        exits.leave(block.last());
      }
      handlers.end(block, read, guarded);
    }
  }
}
