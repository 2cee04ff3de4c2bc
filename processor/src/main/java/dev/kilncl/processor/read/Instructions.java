package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNullElse;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Stmt;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Interpreter;

/**
 * Reads the instructions that do not end a block. ASM's {@link Frame} takes each one's operands
 * from the stack and calls this with them. A refused instruction leaves a mark in its result's
 * place, so that the problems after it are found as well.
 */
final class Instructions extends Interpreter<Operand> {
  /** Knows how large each instruction's result is. */
  private static final BasicInterpreter SIZES = new BasicInterpreter();

  private static final Operand NOTHING = new Operand.Refused(1);

  private final Scope scope;
  private final OperandStack stack;
  private final Values values;
  private final LocalVariables variables;
  private final Arithmetic arithmetic;
  private final ArrayInstructions arrays;
  private final FieldInstructions fields;
  private final Invocations invocations;

  /** Whether the next instruction stores a value that is also used. */
  private boolean keepsStored;

  Instructions(
      Scope scope,
      OperandStack stack,
      Values values,
      LocalVariables variables,
      @Nullable Construction construction) {
    super(Opcodes.ASM9);
    this.scope = scope;
    this.stack = stack;
    this.values = values;
    this.variables = variables;
    arithmetic = new Arithmetic(scope, values);
    arrays = new ArrayInstructions(scope, values, stack);
    fields = new FieldInstructions(scope, values, construction);
    invocations = new Invocations(scope, values, stack, construction);
  }

  void read(AbstractInsnNode instruction) throws AnalyzerException {
    int opcode = instruction.getOpcode();
    if (Bytecode.isLoad(opcode)) {
      stack.push(variables.load(instruction));
    } else if (Bytecode.isStore(opcode) || instruction instanceof IincInsnNode) {
      store(instruction);
    } else if (opcode == Opcodes.POP || opcode == Opcodes.POP2) {
      Operand top = stack.pop();
      Operand below = opcode == Opcodes.POP2 && top.getSize() == 1 ? stack.pop() : NOTHING;
      discard(below);
      discard(top);
    } else if (Opcodes.DUP <= opcode && opcode <= Opcodes.SWAP) {
      rearrange(instruction);
    } else {
      stack.frame().execute(instruction, this);
    }
  }

  private void store(AbstractInsnNode instruction) {
    try {
      variables.store(
          instruction,
          instruction instanceof IincInsnNode increment
              ? increment(variables.load(instruction), increment.incr)
              : stack.pop());
    } catch (Refusal refusal) {
      scope.note(refusal);
    }
    if (keepsStored) {
      keepsStored = false;
      stack.push(variables.stored(instruction));
    }
  }

  private Operand increment(Operand old, int amount) {
    return old instanceof Operand.Refused ? old : arithmetic.increment(old, amount);
  }

  /** Evaluates an operand for its effects. */
  void discard(Operand operand) {
    try {
      Expr value = operand instanceof Operand.Stream ? Constant.NOTHING : values.of(operand);
      if (!Exprs.isLeaf(value)) {
        stack.emit(new Stmt.Evaluate(value));
      }
    } catch (Refusal refusal) {
      scope.note(refusal);
    }
  }

  private void rearrange(AbstractInsnNode instruction) throws AnalyzerException {
    int opcode = instruction.getOpcode();
    Operand top = stack.peek(0);
    AbstractInsnNode next = instruction.getNext();
    int nextOpcode = Bytecode.next(instruction).getOpcode();
    if (opcode == Opcodes.DUP
        && top instanceof Operand.Initialiser
        && Bytecode.constant(Bytecode.next(instruction)) != null) {
      stack.push(Operand.Marker.FILLING);
    } else if (opcode == Opcodes.DUP && top instanceof Operand.Uninitialised) {
      stack.push(top);
    } else if (opcode == (top.getSize() == 1 ? Opcodes.DUP : Opcodes.DUP2)
        && Bytecode.isStore(next.getOpcode())) {
      // In "(x = f()) > 0", what is known of the value is then known of x.
      keepsStored = true;
    } else {
      stack.push(duplicable(stack.pop()));
      boolean updates = opcode == Opcodes.DUP2 && Bytecode.loadsElement(nextOpcode);
      stack.evaluate(updates ? "index" : "value");
      if (updates
          && stack.peek(0) instanceof Operand.Value index
          && stack.peek(1) instanceof Operand.Value array) {
        stack.pop();
        stack.pop();
        stack.push(new Operand.Value(array.expression(), instruction));
        stack.push(new Operand.Value(index.expression(), instruction));
      }
      stack.frame().execute(instruction, this);
    }
  }

  /** Two references to an array or a builder must see each other's changes. */
  private Operand duplicable(Operand operand) {
    try {
      return operand instanceof Operand.Initialiser || operand instanceof Operand.Text
          ? new Operand.Value(values.of(operand))
          : operand;
    } catch (Refusal refusal) {
      scope.note(refusal);
      return NOTHING;
    }
  }

  private Operand attempt(AbstractInsnNode instruction, List<? extends Operand> operands)
      throws AnalyzerException {
    try {
      return requireNonNullElse(translate(instruction, operands), NOTHING);
    } catch (Refusal refusal) {
      boolean isThrown =
          Bytecode.next(instruction).getOpcode() == Opcodes.ATHROW
              && refusal.problem().filter(problem -> problem.code() == Code.OBJECT).isPresent();
      scope.note(isThrown ? Exceptions.notInPlace(scope.locator.at(instruction)) : refusal);
      BasicValue result =
          instruction instanceof MethodInsnNode || instruction instanceof InvokeDynamicInsnNode
              ? SIZES.naryOperation(instruction, List.of())
              : size(instruction, operands.size());
      return result == null ? NOTHING : new Operand.Refused(result.getSize());
    }
  }

  private static @Nullable BasicValue size(AbstractInsnNode instruction, int operands)
      throws AnalyzerException {
    BasicValue any = BasicValue.INT_VALUE;
    return switch (instruction instanceof MultiANewArrayInsnNode ? -1 : operands) {
      case 0 -> SIZES.newOperation(instruction);
      case 1 -> SIZES.unaryOperation(instruction, any);
      case 2 -> SIZES.binaryOperation(instruction, any, any);
      default -> null;
    };
  }

  /** Returns null if the instruction has no result. */
  private @Nullable Operand translate(AbstractInsnNode instruction, List<? extends Operand> in) {
    int opcode = instruction.getOpcode();
    if (Arithmetic.reads(opcode)) {
      return arithmetic.compute(instruction, in);
    } else if (Bytecode.loadsElement(opcode)) {
      return arrays.load(instruction, in.get(0), in.get(1));
    } else if (Bytecode.storesElement(opcode)) {
      arrays.store(instruction, in.get(0), in.get(1), in.get(2));
      return null;
    } else if (instruction instanceof FieldInsnNode field) {
      return fields.read(field, in);
    } else if (instruction instanceof MethodInsnNode call) {
      return invocations.call(call, in);
    } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
      return invocations.dynamic(dynamic, in);
    }
    Constant number = Arithmetic.constant(instruction);
    if (number != null) {
      return new Operand.Value(number);
    }
    return switch (opcode) {
      case Opcodes.ARRAYLENGTH -> arrays.length(instruction, in.get(0));
      case Opcodes.NEWARRAY, Opcodes.ANEWARRAY, Opcodes.MULTIANEWARRAY ->
          arrays.create(instruction, in);
      case Opcodes.MONITOREXIT -> null;
      default -> translateOther(instruction, in, scope.locator.at(instruction));
    };
  }

  private Operand translateOther(
      AbstractInsnNode instruction, List<? extends Operand> in, Position at) {
    Object constant = instruction instanceof LdcInsnNode ldc ? ldc.cst : null;
    if (constant instanceof String text) {
      return new Operand.Text(List.of(text), false, at);
    } else if (constant instanceof org.objectweb.asm.Type type) {
      return new Operand.ClassLiteral(type.getDescriptor(), at);
    }
    return switch (instruction.getOpcode()) {
      case Opcodes.NEW -> invocations.allocate(((TypeInsnNode) instruction).desc, at);
      case Opcodes.CHECKCAST ->
          new Operand.Value(
              Calls.cast(scope, values.of(in.get(0)), ((TypeInsnNode) instruction).desc, at));
      case Opcodes.ACONST_NULL -> throw new Refusal(Code.OBJECT, "Device code has no null", at);
      case Opcodes.INSTANCEOF ->
          throw new Refusal(Code.UNSUPPORTED, "Device code cannot hold this instanceof test", at);
      case Opcodes.MONITORENTER ->
          throw new Refusal(Code.SYNCHRONIZED, "Devices have no locks", at);
      default -> throw Values.unusual(at);
    };
  }

  @Override
  public Operand newOperation(AbstractInsnNode instruction) throws AnalyzerException {
    return attempt(instruction, List.of());
  }

  @Override
  public Operand unaryOperation(AbstractInsnNode instruction, Operand only)
      throws AnalyzerException {
    return attempt(instruction, List.of(only));
  }

  @Override
  public Operand binaryOperation(AbstractInsnNode instruction, Operand first, Operand second)
      throws AnalyzerException {
    return attempt(instruction, List.of(first, second));
  }

  @Override
  public Operand ternaryOperation(
      AbstractInsnNode instruction, Operand first, Operand second, Operand third)
      throws AnalyzerException {
    return attempt(instruction, List.of(first, second, third));
  }

  @Override
  public Operand naryOperation(AbstractInsnNode instruction, List<? extends Operand> operands)
      throws AnalyzerException {
    return attempt(instruction, operands);
  }

  @Override
  public Operand copyOperation(AbstractInsnNode instruction, Operand operand) {
    return operand;
  }

  // Only ASM's own walk through a method calls these three.

  @Override
  public Operand newValue(org.objectweb.asm.Type type) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void returnOperation(AbstractInsnNode instruction, Operand value, Operand expected) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Operand merge(Operand first, Operand second) {
    throw new UnsupportedOperationException();
  }
}
