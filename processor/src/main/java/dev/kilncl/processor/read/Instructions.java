package dev.kilncl.processor.read;

import static java.util.Objects.requireNonNullElse;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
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
 * place, which is an error only if a kernel can get there.
 */
final class Instructions extends Interpreter<Operand> {
  /** Knows how large each instruction's result is. */
  private static final BasicInterpreter SIZES = new BasicInterpreter();

  private static final Operand NOTHING = new Operand.Value(Constant.NOTHING);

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

  Instructions(Scope scope, OperandStack stack, Values values, LocalVariables variables) {
    super(Opcodes.ASM9);
    this.scope = scope;
    this.stack = stack;
    this.values = values;
    this.variables = variables;
    arithmetic = new Arithmetic(scope, values);
    arrays = new ArrayInstructions(scope, values, stack);
    fields = new FieldInstructions(scope, values, stack);
    invocations = new Invocations(scope, values, stack);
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
    variables.store(
        instruction,
        instruction instanceof IincInsnNode increment
            ? arithmetic.increment(variables.load(instruction), increment.incr)
            : stack.pop());
    if (keepsStored) {
      keepsStored = false;
      stack.push(variables.stored(instruction));
    }
  }

  /** Evaluates an operand for its effects. */
  private void discard(Operand operand) {
    Expr value = values.of(operand);
    if (!Exprs.isLeaf(value) && !Exprs.isConstant(value)) {
      stack.emit(new Stmt.Evaluate(value));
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
    return operand instanceof Operand.Initialiser || operand instanceof Operand.Builder
        ? new Operand.Value(values.of(operand))
        : operand;
  }

  private Operand attempt(AbstractInsnNode instruction, List<? extends Operand> operands)
      throws AnalyzerException {
    try {
      return requireNonNullElse(translate(instruction, operands), NOTHING);
    } catch (Refusal refusal) {
      BasicValue result =
          instruction instanceof MethodInsnNode || instruction instanceof InvokeDynamicInsnNode
              ? SIZES.naryOperation(instruction, List.of())
              : size(instruction, operands.size());
      if (instruction instanceof MethodInsnNode call && call.name.equals("<init>")) {
        throw refusal;
      } else if (result == null) {
        stack.emit(new Stmt.Evaluate(Values.refused(refusal, Primitive.VOID)));
        return NOTHING;
      }
      Type type = Types.primitive(result.getType().getDescriptor());
      return new Operand.Value(Values.refused(refusal, requireNonNullElse(type, OpenType.UNKNOWN)));
    }
  }

  private static @Nullable BasicValue size(AbstractInsnNode instruction, int operands)
      throws AnalyzerException {
    BasicValue any = BasicValue.INT_VALUE;
    return switch (instruction instanceof MultiANewArrayInsnNode ? -1 : operands) {
      case -1 -> BasicValue.REFERENCE_VALUE;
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
      return new Operand.Value(Literal.text(text).at(at));
    } else if (constant instanceof org.objectweb.asm.Type type) {
      String name = Types.name(type.getInternalName());
      return new Operand.Value(new Literal(Literal.Sort.CLASS, name).at(at));
    }
    String named = instruction instanceof TypeInsnNode type ? type.desc : "";
    return switch (instruction.getOpcode()) {
      case Opcodes.NEW -> new Operand.Uninitialised(named, at);
      case Opcodes.CHECKCAST ->
          new Operand.Value(
              Values.apply(
                  new ObjectOp.Cast(Types.name(named)),
                  scope.type(Types.descriptor(named), at),
                  scope.locator.frame(instruction),
                  values.of(in.get(0))));
      case Opcodes.ACONST_NULL -> new Operand.Value(Literal.NULL.at(at));
      case Opcodes.INSTANCEOF -> Values.push(Patterns.isA(values.of(in.get(0)), named, at));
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
