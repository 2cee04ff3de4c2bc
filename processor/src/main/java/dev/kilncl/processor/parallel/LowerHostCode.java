package dev.kilncl.processor.parallel;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Graph;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.host.Roots;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;

/**
 * Has the runtime do what host code does with handles and loops, and wait where Java's order asks.
 */
final class LowerHostCode {
  private final Kinds kinds;
  private final Callees callees;
  private final Aliases aliases;

  /** The values that stand for handles after this pass. */
  private final Set<Instruction> handles = new HashSet<>();

  LowerHostCode(Kinds kinds, Callees callees, Aliases aliases) {
    this.kinds = kinds;
    this.callees = callees;
    this.aliases = aliases;
  }

  /** Whether code does what the world could see, which it must not after a loop has faulted. */
  boolean hasEffect(Instruction code) {
    int opcode = code.opcode();
    if (code.code instanceof MethodInsnNode) {
      return traits(code).stream().anyMatch(trait -> trait != Callees.Trait.LOADS);
    }
    return opcode == Opcodes.PUTSTATIC
        || opcode == Opcodes.MONITORENTER
        || opcode == Opcodes.MONITOREXIT
        || ((opcode == Opcodes.PUTFIELD || code.storesElement())
            && !aliases.isHandle(code.operand(0))
            && code.operand(0).opcode() != Opcodes.MULTIANEWARRAY);
  }

  /** Those of a call that stays as it is. */
  private Set<Callees.Trait> traits(Instruction code) {
    return code.code instanceof MethodInsnNode
            && !code.owner().equals(Cursor.RUNTIME)
            && code.operands.stream().noneMatch(aliases::isHandle)
        ? callees.traits(code.code)
        : Set.of();
  }

  /** Takes the type of the program's method, and its loops in the order of their numbers. */
  void run(
      Graph graph, Type method, List<Instruction> sites, Map<Instruction, LoopKernel> kernels) {
    graph.blocks.forEach(
        block -> block.parameters.stream().filter(aliases::isHandle).forEach(handles::add));
    unboxParameters(graph, method);
    Set<Instruction> effects =
        graph.instructions().stream().filter(this::hasEffect).collect(Collectors.toSet());
    Set<Instruction> exposing =
        ExposingCalls.find(graph, kinds, callees, code -> !traits(code).isEmpty());
    Set<Instruction> origins =
        graph.instructions().stream()
            .filter(each -> aliases.isHandle(each) && aliases.isOrigin(each))
            .collect(Collectors.toSet());
    graph.rewrite(
        (code, out) -> {
          if (effects.contains(code)) {
            out.runtime(
                "settle",
                Type.VOID_TYPE,
                out.waitFor("for the faults of earlier loops, before " + describe(code)));
          }
          if (exposing.contains(code)) {
            out.runtime(
                "expose",
                Type.VOID_TYPE,
                out.constant(callees.statics()),
                out.waitFor("for the arrays that other host code can reach"));
          }
          Instruction result;
          if (code.loop != null) {
            result = launch(code, sites.indexOf(code), requireNonNull(kernels.get(code)), out);
          } else if (code.returns()) {
            result = leave(code, method.getReturnType(), out);
          } else if (origins.contains(code)) {
            result =
                out.runtime(
                    "adopt", code.type, out.add(code.with(code.operands)), out.constant(code.type));
          } else {
            result = lower(code, out);
          }
          if (aliases.isHandle(code)) {
            handles.add(result);
          }
          if (!result.equals(code)) {
            code.replaceBy(result);
          }
        });
    Roots.run(
        graph,
        handles::contains,
        code ->
            code.owner().equals(Cursor.RUNTIME)
                && code.method().matches("new(Array|Like|Cell)|adopt|copyOf.*"));
  }

  private static String describe(Instruction effect) {
    return effect.method().isEmpty()
        ? "an effect on the host"
        : "a call of " + effect.method().replace("<init>", "a constructor");
  }

  private static void unboxParameters(Graph graph, Type method) {
    List<Instruction> start = new ArrayList<>();
    List<Instruction> parameters = graph.entry.parameters;
    for (int p = 0; p < parameters.size(); p++) {
      Instruction value = parameters.get(p);
      if (!value.isReference()) {
        parameters.set(
            p,
            new Instruction(
                Instruction.Kind.PARAMETER, Instruction.OBJECT, List.of(), value.place));
        value.replaceBy(
            new Cursor(start, value.place, List.of())
                .unbox(parameters.get(p), method.getArgumentTypes()[p]));
      }
    }
    graph.entry.instructions.addAll(0, start);
  }

  private static Instruction leave(Instruction exit, Type type, Cursor out) {
    Instruction result =
        exit.operands.isEmpty()
            ? out.add(Opcodes.ACONST_NULL, Instruction.NULL)
            : out.box(exit.operand(0), type);
    return out.add(Opcodes.ARETURN, Type.VOID_TYPE, result);
  }

  private static Instruction launch(Instruction loop, int site, LoopKernel kernel, Cursor out) {
    List<Instruction> arguments =
        new ArrayList<>(loop.operands.subList(0, kernel.plan().spec().indexCount()));
    for (Instruction input : kernel.inputs()) {
      arguments.add(
          requireNonNull(loop.loop).optional.contains(input)
              ? out.runtime("orEmpty", input.type, input.current(), out.constant(input.type))
              : input.current());
    }
    String reason =
        !loop.handlers.isEmpty()
            ? "for the faults of a loop within a try"
            : kernel.plan().linked().program().any(Stmt.Print.class::isInstance)
                ? "for a loop that prints"
                : "";
    return out.runtime(
        "loop",
        Type.VOID_TYPE,
        out.constant(site),
        out.pack(Instruction.OBJECT, arguments),
        reason.isEmpty() ? out.constant("") : out.waitFor(reason));
  }

  private Instruction lower(Instruction code, Cursor out) {
    if (code.code instanceof MultiANewArrayInsnNode array && aliases.isHandle(code)) {
      return kinds.isPlain(Type.getType(array.desc.substring(array.dims)))
          ? out.runtime(
              "newArray",
              code.type,
              out.constant(code.type),
              out.pack(Type.INT_TYPE, code.operands))
          : table(code, out);
    } else if (code.operands.isEmpty() || !handles.contains(code.operand(0))) {
      if ((code.loadsElement() || code.storesElement())
          && kinds.isFlat(code.operand(0).type)
          && code.operand(0).opcode() != Opcodes.MULTIANEWARRAY) {
        out.runtime(
            "requireApart",
            Type.VOID_TYPE,
            code.operand(0),
            out.constant(code.storesElement() ? 1 : 0));
      }
      return out.keep(code);
    }
    Instruction first = code.operand(0);
    if (code.code instanceof FieldInsnNode field) {
      return component(code, field, out);
    } else if (code.loadsElement() || code.storesElement()) {
      return element(code, out);
    } else if (code.opcode() == Opcodes.IF_ACMPEQ || code.opcode() == Opcodes.IF_ACMPNE) {
      Instruction same =
          out.call(
              Cursor.RUNTIME,
              "areSame",
              "(Ljava/lang/Object;Ljava/lang/Object;)Z",
              first,
              code.operand(1));
      Instruction jump =
          new Instruction(
              new JumpInsnNode(
                  code.opcode() == Opcodes.IF_ACMPEQ ? Opcodes.IFNE : Opcodes.IFEQ, null),
              Type.VOID_TYPE,
              List.of(same),
              code.place);
      jump.edges.addAll(code.edges);
      return out.keep(jump);
    } else if (code.opcode() == Opcodes.ARRAYLENGTH) {
      return out.runtime("length", Type.INT_TYPE, first);
    } else if (code.method().equals("clone")) {
      return out.runtime("copyOf", code.type, first, out.runtime("length", Type.INT_TYPE, first));
    }
    return ArrayCalls.copies(code) || code.calls(Cursor.GENERIC, "newLike")
        ? out.runtime(code.method(), code.type, code.operands.toArray(new Instruction[0]))
        : out.keep(code);
  }

  /** An array that the host fills with handles. */
  private static Instruction table(Instruction code, Cursor out) {
    String type = "[".repeat(code.operands.size()) + Instruction.OBJECT;
    return out.add(
        new Instruction(
            new MultiANewArrayInsnNode(type, code.operands.size()),
            code.type,
            code.operands,
            code.place));
  }

  private Instruction component(Instruction access, FieldInsnNode field, Cursor out) {
    Type type = Type.getType(field.desc);
    Instruction number =
        out.constant(
            kinds.components(Type.getObjectType(field.owner)).stream()
                .map(FieldName::name)
                .toList()
                .indexOf(field.name));
    if (access.opcode() == Opcodes.PUTFIELD) {
      return out.runtime(
          "setComponent",
          Type.VOID_TYPE,
          access.operand(0),
          number,
          out.box(access.operand(1), type));
    }
    Instruction value =
        out.runtime(
            "component",
            access.isReference() ? type : Instruction.OBJECT,
            access.operand(0),
            number);
    return access.isReference() ? value : out.unbox(value, type);
  }

  private Instruction element(Instruction access, Cursor out) {
    Instruction array = access.operand(0);
    Instruction index = access.operand(1);
    Instruction place =
        kinds.isFlat(array.type)
            ? out.waitFor("for an element, unless the host has it")
            : out.constant("");
    if (access.loadsElement()) {
      return access.isReference()
          ? out.runtime("element", access.type, array, index, place)
          : out.fromBits(out.runtime("bits", Type.LONG_TYPE, array, index, place), access.type);
    }
    Instruction value = access.operand(2);
    return value.isReference()
        ? out.runtime("setElement", Type.VOID_TYPE, array, index, value, place)
        : out.runtime("setBits", Type.VOID_TYPE, array, index, out.toBits(value), place);
  }
}
