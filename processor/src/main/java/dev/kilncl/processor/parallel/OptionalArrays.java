package dev.kilncl.processor.parallel;

import dev.kilncl.processor.host.Block;
import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Graph;
import dev.kilncl.processor.host.GraphReader;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.host.Loop;
import dev.kilncl.processor.read.MethodCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Lets an array be null for a loop that tests it, or that follows a test which finds it null. No
 * kernel's parameter can be, so the loop also takes a flag, and starts with a choice between the
 * array and null.
 */
final class OptionalArrays {
  private static final Pattern TESTS =
      Pattern.compile("java/util/Objects\\.(isNull|nonNull|requireNonNullElse.*)");

  private final Callees callees;

  /** The parameters of the methods that have been read, and the users of all their values. */
  private final Map<String, List<Instruction>> parameters = new HashMap<>();

  private final Map<Instruction, List<Instruction>> users = new HashMap<>();

  private OptionalArrays(Callees callees) {
    this.callees = callees;
  }

  static void run(Graph graph, Kinds kinds, Callees callees) {
    OptionalArrays pass = new OptionalArrays(callees);
    Map<Instruction, Set<Instruction>> afterNull = afterNull(graph);
    graph.rewrite(
        (launch, out) -> {
          Loop loop = launch.loop;
          if (loop != null) {
            loop.inputs().stream()
                .filter(input -> input.type.getSort() == Type.ARRAY)
                .filter(array -> kinds.isPlain(array.type.getElementType()))
                .filter(
                    array ->
                        afterNull.getOrDefault(array, Set.of()).contains(launch)
                            || pass.isTested(array, loop.steps))
                .forEach(array -> choose(loop, array, out));
          }
          out.keep(launch);
        });
  }

  /** For each array that host code tests, the instructions that may run once it is found null. */
  private static Map<Instruction, Set<Instruction>> afterNull(Graph graph) {
    Map<Instruction, Set<Instruction>> after = new HashMap<>();
    for (Block block : graph.blocks) {
      Instruction array = tested(block.last());
      if (array != null) {
        Set<Instruction> found = after.computeIfAbsent(array, key -> new HashSet<>());
        Deque<Block> open = new ArrayDeque<>(whenNull(block, array));
        while (!open.isEmpty()) {
          Block next = open.pop();
          if (found.addAll(next.instructions)) {
            open.addAll(whenNull(next, array));
          }
        }
      }
    }
    return after;
  }

  /** The blocks that may follow one while an array is null. */
  private static List<Block> whenNull(Block block, Instruction array) {
    Instruction last = block.last();
    boolean jumps = last.opcode() == Opcodes.IFNULL || last.opcode() == Opcodes.IF_ACMPEQ;
    return array.equals(tested(last))
        ? List.of(last.edges.get(jumps ? 0 : 1).target)
        : block.exits().stream().map(edge -> edge.target).toList();
  }

  /** The array that a jump compares with null, if it does. */
  private static @Nullable Instruction tested(Instruction jump) {
    boolean compares =
        switch (jump.opcode()) {
          case Opcodes.IFNULL, Opcodes.IFNONNULL -> true;
          case Opcodes.IF_ACMPEQ, Opcodes.IF_ACMPNE ->
              jump.operands.stream().anyMatch(each -> each.type.equals(Instruction.NULL));
          default -> false;
        };
    return jump.operands.stream()
        .filter(each -> compares && each.type.getSort() == Type.ARRAY)
        .findAny()
        .orElse(null);
  }

  private static void choose(Loop loop, Instruction array, Cursor host) {
    Instruction flag = host.runtime("isPresent", Type.BOOLEAN_TYPE, array);
    List<Instruction> start = new ArrayList<>();
    Cursor out = new Cursor(start, host.place(), List.of());
    Instruction none = out.add(Opcodes.ACONST_NULL, Instruction.NULL);
    Instruction chosen = out.add(Instruction.Kind.SELECT, array.type, flag, array, none);
    loop.steps.forEach(
        step -> step.operands.replaceAll(each -> each.equals(array) ? chosen : each));
    loop.steps.addAll(0, start);
    loop.names.put(flag, loop.names.getOrDefault(array, "array") + ".isPresent");
    loop.optional.add(array);
  }

  /** Follows an array through variables, lambdas and the methods that are sure to be called. */
  private boolean isTested(Instruction array, List<Instruction> steps) {
    for (Instruction value : Stream.concat(Stream.of(array), steps.stream()).toList()) {
      users.put(value, steps.stream().filter(step -> step.operands.contains(value)).toList());
    }
    Set<Instruction> seen = new HashSet<>();
    Deque<Instruction> open = new ArrayDeque<>(List.of(array));
    while (!open.isEmpty()) {
      Instruction value = open.pop();
      if (!seen.add(value)) {
        continue;
      }
      for (Instruction user : users.getOrDefault(value, List.of())) {
        if (isTest(user)) {
          return true;
        } else if (user.kind == Instruction.Kind.PARAMETER || user.opcode() == Opcodes.CHECKCAST) {
          open.add(user);
        } else {
          open.addAll(receivers(value, user));
          if (user.type.equals(value.type)) {
            // It may give the array back.
            open.add(user);
          }
        }
      }
    }
    return false;
  }

  private static boolean isTest(Instruction user) {
    return tested(user) != null
        || user.opcode() == Opcodes.INSTANCEOF
        || TESTS.matcher(user.owner() + "." + user.method()).matches();
  }

  /** The parameters that get a value, if its user is a call or makes a lambda. */
  private List<Instruction> receivers(Instruction value, Instruction user) {
    Handle target = user.lambdaTarget();
    MethodCode callee = callees.exact(target == null ? user.code : Callees.call(target));
    if (callee == null || user.method().equals("<init>")) {
      return List.of();
    }
    List<Instruction> declared =
        parameters.computeIfAbsent(
            callee.id(),
            id -> {
              Graph body = GraphReader.read(callee, user.place);
              users.putAll(body.users());
              return body.entry.parameters;
            });
    List<Instruction> receivers = new ArrayList<>();
    for (int p = 0; p < user.operands.size(); p++) {
      if (user.operand(p).equals(value)) {
        receivers.add(declared.get(p));
      }
    }
    return receivers;
  }
}
