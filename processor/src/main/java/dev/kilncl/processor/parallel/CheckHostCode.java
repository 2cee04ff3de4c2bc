package dev.kilncl.processor.parallel;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Edge;
import dev.kilncl.processor.host.Graph;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.read.Classes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Refuses host code that would run a parallel part itself, or give an array to other host code. */
final class CheckHostCode {
  private final Kinds kinds;
  private final Callees callees;
  private final Aliases aliases;

  CheckHostCode(Kinds kinds, Callees callees, Aliases aliases) {
    this.kinds = kinds;
    this.callees = callees;
    this.aliases = aliases;
  }

  /** Comes before the loops have taken what they capture. */
  void checkStreams(Graph graph) {
    Map<Instruction, List<Instruction>> users = graph.users();
    for (Instruction call : graph.instructions()) {
      if (call.method().equals("parallelStream")
          || (Callees.isSupport(call.code)
              && !Integer.valueOf(0).equals(call.operand(call.operands.size() - 1).constant()))) {
        throw call.place.refusal(
            Code.STREAM,
            "This parallel stream's source is not on a device",
            "Stream a range or an array.");
      } else if (Callees.isParallel(call.owner(), call.method()) && !isUndone(call, users)) {
        throw leftOver(call, users);
      } else if (call.code instanceof MethodInsnNode
          && callees.traits(resolved(call)).contains(Callees.Trait.PARALLEL)
          && !Pipe.isOnStream(call)) {
        throw call.place.refusal(
            Code.STREAM,
            name(call) + " holds a parallel stream, and Kiln cannot take it into the program",
            "Make it a static or final method that is not synchronized.");
      }
    }
  }

  /** The call of the method that an object has which the program makes itself. */
  private static AbstractInsnNode resolved(Instruction call) {
    boolean isVirtual =
        call.opcode() == Opcodes.INVOKEVIRTUAL || call.opcode() == Opcodes.INVOKEINTERFACE;
    return isVirtual && call.operand(0).method().equals("<init>")
        ? new MethodInsnNode(
            Opcodes.INVOKEVIRTUAL,
            call.operand(0).owner(),
            call.method(),
            ((MethodInsnNode) call.code).desc)
        : call.code;
  }

  private static boolean isUndone(Instruction call, Map<Instruction, List<Instruction>> users) {
    List<Instruction> next = users.getOrDefault(call, List.of());
    return call.method().equals("sequential")
        || (next.size() == 1 && Pipe.isOnStream(next.get(0)) && isUndone(next.get(0), users));
  }

  private Refusal leftOver(Instruction call, Map<Instruction, List<Instruction>> users) {
    for (Instruction stage = call; ; stage = Objects.requireNonNull(users.get(stage)).get(0)) {
      Instruction last =
          stage.operands.isEmpty() ? stage : stage.operand(stage.operands.size() - 1);
      if (stage.operands.size() > 1
          && last.type.getDescriptor().startsWith("Ljava/util/function/")
          && last.lambdaTarget() == null) {
        return stage.place.refusal(
            Code.STREAM,
            "Kiln cannot tell which function this is when it compiles",
            "Pass a lambda or a method reference, and choose between loops and not between functions.");
      } else if (users.getOrDefault(stage, List.of()).size() != 1 || !Pipe.isStream(stage.type)) {
        break;
      }
    }
    return call.owner().equals(ArrayCalls.ARRAYS)
        ? call.place.refusal(
            Code.STREAM,
            name(call)
                + " cannot run on a device"
                + (call.method().equals("parallelSort") ? "" : " for this array"),
            "Use parallelSetAll and parallelPrefix, on arrays of primitives, enums or records of those.")
        : call.place.refusal(Code.STREAM, "This parallel stream cannot run on a device");
  }

  /** Comes after that. */
  void checkHandles(Graph graph) {
    for (Instruction user : graph.instructions()) {
      if (user.kind == Instruction.Kind.LOOP) {
        user.inputs().forEach(input -> checkCaptured(input, user));
      } else if (!Captures.isRecipe(user)) {
        for (int i = 0; i < user.operands.size(); i++) {
          checkUse(user.operand(i), i, user);
        }
      }
      for (Edge edge : user.exits()) {
        for (int i = 0; i < edge.arguments.size(); i++) {
          Instruction value = edge.arguments.get(i);
          if (aliases.isHandle(value)
              ? edge.target.parameters.get(i).type.equals(Instruction.OBJECT)
              : isRestricted(value)) {
            throw value.place.refusal(
                Code.HOST_CODE,
                "This value holds an array or a parallel stream of the program, and is one of several that a variable may have",
                "Give it a variable of its own, or choose between arrays of one type.");
          }
        }
      }
    }
  }

  private void checkCaptured(Instruction value, Instruction loop) {
    String name = Objects.requireNonNull(loop.loop).names.getOrDefault(value, "a value");
    if (!kinds.isPlain(value.type) && !kinds.holdsArrays(value.type)) {
      throw loop.place.refusal(
          Code.PARAMETER_TYPE,
          "This loop uses "
              + name
              + ", which is "
              + Classes.indefinite(Classes.name(value.type.getDescriptor()), false)
              + " of the host",
          "Copy what it needs into local variables of primitives, enums, records and arrays of those.");
    } else if (aliases.isHandle(value) && aliases.holdsTable(value)) {
      throw loop.place.refusal(
          Code.HOST_CODE,
          "This loop uses " + name + ", whose arrays the program has made one by one",
          "Take the array that the loop needs into a local variable, or make all of them with one 'new', as in new float[rows][columns].");
    }
  }

  private boolean isRestricted(Instruction value) {
    return aliases.leadsToHandle(value)
        || (value.lambdaTarget() != null
            && callees.traits(value.code).contains(Callees.Trait.PARALLEL));
  }

  private void checkUse(Instruction value, int position, Instruction user) {
    if (!isRestricted(value)) {
      return;
    } else if (!aliases.isHandle(value)) {
      throw Pipe.isOnStream(user)
          ? user.place.refusal(
              Code.STREAM,
              "This stream uses an array of the program, but is not parallel",
              "Write a loop, or add parallel() if its elements are independent.")
          : escape(
              user,
              aliases.leadsToHandle(value)
                  ? "a lambda or a stream that uses an array of the program"
                  : "a lambda that holds a parallel stream");
    } else if (ArrayCalls.copies(user)) {
      Instruction other = user.isReference() ? value : user.operand(2 - position);
      if (!kinds.isFlat(value.type) || !aliases.isHandle(other)) {
        throw user.place.refusal(
            Code.HOST_CODE,
            "A program copies only flat arrays whose type is known",
            "Copy the rows one by one.");
      }
    } else if (user.opcode() == Opcodes.AASTORE
        && position == 0
        && !kinds.isFlat(value.type)
        && aliases.isWhole(value)) {
      throw user.place.refusal(
          Code.ARRAY_ESCAPE,
          "A program cannot replace the rows of this array, which lie in one piece");
    } else if (!isAllowed(user)) {
      throw escape(user, "an array that is on the device");
    }
  }

  private boolean isAllowed(Instruction user) {
    return switch (user.opcode()) {
      case Opcodes.ARRAYLENGTH, Opcodes.GETFIELD, Opcodes.ARETURN -> true;
      case Opcodes.IFNULL, Opcodes.IFNONNULL -> true;
      case Opcodes.IF_ACMPEQ, Opcodes.IF_ACMPNE ->
          user.operands.stream()
              .allMatch(each -> aliases.isHandle(each) || each.type.equals(Instruction.NULL));
      default ->
          user.loadsElement()
              || ((user.storesElement() || user.opcode() == Opcodes.PUTFIELD)
                  && aliases.isHandle(user.operand(0)))
              || user.owner().equals(Cursor.RUNTIME)
              || ArrayCalls.checksNull(user)
              || ArrayCalls.isOwn(user);
    };
  }

  private static Refusal escape(Instruction user, String what) {
    return user.method().isEmpty()
        ? user.place.refusal(
            Code.HOST_CODE,
            "This hands " + what + " to the host",
            "Keep it in a local variable, a record or an array of its own type.")
        : user.place.refusal(
            Code.HOST_CODE, name(user) + " runs on the host, and is given " + what);
  }

  static String name(Instruction call) {
    String owner = Classes.display(call.owner().replace('/', '.'));
    return call.method().equals("<init>") ? "new " + owner : owner + "." + call.method();
  }

  /** Comes when it is known which arrays the loops write. */
  void checkStores(Graph graph) {
    for (Instruction value : graph.instructions()) {
      if (aliases.isHandle(value) && aliases.isOrigin(value) && aliases.isWritten(value)) {
        throw value.place.refusal(
            Code.HOST_CODE,
            "The program writes this array on the device, where the host code that it comes from would not see that",
            "Pass it as a parameter, or work on its clone().");
      }
    }
  }
}
