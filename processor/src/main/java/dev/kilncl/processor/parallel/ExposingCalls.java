package dev.kilncl.processor.parallel;

import dev.kilncl.processor.host.Graph;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.read.Methods;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** Finds the calls of host code that may reach an argument's array by a route of their own. */
final class ExposingCalls {
  /** The JDK's methods for output and time, which see only what they are given. */
  private static final Pattern BLIND =
      Pattern.compile(
          "java/(io/Print\\w+|lang/(System|IO|StringBuilder)|util/logging/Logger)\\..*"
              + "|java/lang/Thread\\.(sleep|currentThread|.*nterrupt.*)");

  private final Kinds kinds;
  private final Map<Instruction, List<Instruction>> users;

  private ExposingCalls(Graph graph, Kinds kinds) {
    this.kinds = kinds;
    users = graph.users();
  }

  /** Takes the calls that stay on the host and have some trait. Notes the static routes. */
  static Set<Instruction> find(
      Graph graph, Kinds kinds, Callees callees, Predicate<Instruction> hasTraits) {
    ExposingCalls pass = new ExposingCalls(graph, kinds);
    Set<Instruction> calls = new HashSet<>();
    for (Instruction code : graph.instructions()) {
      boolean seesOnlyArguments =
          BLIND.matcher(code.owner() + "." + code.method()).matches()
              || Callees.showsObjects(code.code);
      if (seesOnlyArguments
          ? arguments(code).stream().anyMatch(pass::mayLeadOn)
          : hasTraits.test(code)) {
        calls.add(code);
      } else if (code.code != null && Methods.lambdaTarget(code.code) != null) {
        callees.traits(code.code);
      } else if (code.opcode() == Opcodes.GETSTATIC && !kinds.holdsArrays(code.type)) {
        callees.noteStatic(code.code);
      }
    }
    return calls;
  }

  /** A call's operands, without the object that it is made on. */
  private static List<Instruction> arguments(Instruction call) {
    int count =
        call.code instanceof MethodInsnNode method
            ? Type.getArgumentCount(method.desc)
            : call.operands.size();
    return call.operands.subList(call.operands.size() - count, call.operands.size());
  }

  /** Whether showing a value may run code that reads an array. Looks into variable arguments. */
  private boolean mayLeadOn(Instruction value) {
    if (value.opcode() == Opcodes.MULTIANEWARRAY) {
      return users.getOrDefault(value, List.of()).stream()
          .filter(user -> user.opcode() == Opcodes.AASTORE)
          .map(store -> store.operand(2))
          .anyMatch(element -> !isLeaf(element));
    }
    return !isLeaf(value);
  }

  private boolean isLeaf(Instruction value) {
    return Callees.isLeaf(value.type) || kinds.isPlain(value.type);
  }
}
