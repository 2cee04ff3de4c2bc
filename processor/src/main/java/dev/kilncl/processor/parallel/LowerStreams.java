package dev.kilncl.processor.parallel;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Graph;
import dev.kilncl.processor.host.Instruction;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Turns the parallel parts of host code into loops, as far as all of each is known by now. */
final class LowerStreams {
  private final Kinds kinds;
  private final Callees callees;
  private final Aliases aliases;
  private final Map<Instruction, List<Instruction>> users;
  private final Map<Instruction, Pipe> pipes = new HashMap<>();

  /** The calls that make those streams. */
  private final Set<Instruction> gone = new HashSet<>();

  /** What stands for each {@code Optional} that is only asked for its value. */
  private final Map<Instruction, Terminal.Result> optionals = new HashMap<>();

  private boolean hasChanged;

  private LowerStreams(Graph graph, Kinds kinds, Callees callees, Aliases aliases) {
    this.kinds = kinds;
    this.callees = callees;
    this.aliases = aliases;
    users = graph.users();
  }

  /** Returns whether it has found any. */
  static boolean run(Graph graph, Kinds kinds, Callees callees, Aliases aliases) {
    LowerStreams pass = new LowerStreams(graph, kinds, callees, aliases);
    graph.instructions().forEach(pass::find);
    graph.rewrite(pass::lower);
    return pass.hasChanged;
  }

  private void find(Instruction terminal) {
    Pipe pipe = Pipe.before(terminal);
    if (pipe == null
        || !pipe.stages().stream().allMatch(LowerStreams::hasLambda)
        || !isKnown(pipe.array())) {
      return;
    }
    if (terminal.method().matches("forEach|.*Match") && !hasLambda(terminal)) {
      return;
    }
    for (Instruction call :
        Stream.concat(Stream.of(pipe.source()), pipe.calls().stream()).toList()) {
      if (users.getOrDefault(call, List.of()).size() > 1) {
        throw call.place.refusal(Code.STREAM, "This stream is used more than once");
      }
      gone.add(call);
    }
    pipes.put(terminal, pipe);
  }

  private static boolean hasLambda(Instruction call) {
    return call.operands.size() == 1
        || call.operand(call.operands.size() - 1).lambdaTarget() != null;
  }

  private boolean isKnown(@Nullable Instruction array) {
    return array == null || kinds.holdsArrays(array.type);
  }

  private void lower(Instruction instruction, Cursor out) {
    Pipe pipe = pipes.get(instruction);
    Terminal.Result optional =
        instruction.operands.isEmpty() ? null : optionals.get(instruction.operand(0));
    if (gone.contains(instruction)) {
      checkSource(instruction, out);
    } else if (pipe != null) {
      replace(instruction, new Terminal(instruction, pipe, out, kinds, callees).lower(), out);
    } else if (optional != null) {
      instruction.replaceBy(ask(instruction, optional, out));
    } else if (!instruction.owner().equals(ArrayCalls.ARRAYS)
        || !lowerArrayCall(instruction, out)) {
      out.keep(instruction);
      return;
    }
    hasChanged = true;
  }

  private static void checkSource(Instruction call, Cursor out) {
    if (call.operands.size() == 3) {
      ArrayCalls.checkRange(out, call.operand(0), call.operand(1), call.operand(2), true);
    }
  }

  private void replace(Instruction terminal, Terminal.@Nullable Result result, Cursor out) {
    if (result == null) {
      return;
    } else if (result.isPresent() == null) {
      terminal.replaceBy(result.value());
    } else if (!result.value().isReference()
        && users.getOrDefault(terminal, List.of()).stream().allMatch(LowerStreams::isQuestion)) {
      optionals.put(terminal, result);
    } else {
      String optional = terminal.type.getInternalName();
      Instruction value = result.value();
      terminal.replaceBy(
          value.isReference()
              ? out.call(
                  optional, "ofNullable", "(" + Instruction.OBJECT + ")" + terminal.type, value)
              : out.add(
                  Instruction.Kind.SELECT,
                  terminal.type,
                  result.isPresent(),
                  out.call(optional, "of", "(" + value.type + ")" + terminal.type, value),
                  out.call(optional, "empty", "()" + terminal.type)));
    }
  }

  private static boolean isQuestion(Instruction call) {
    return call.owner().startsWith("java/util/Optional")
        && call.opcode() == Opcodes.INVOKEVIRTUAL
        && (call.method().equals("orElse")
            || (call.method().matches("getAs.*|orElseThrow|isPresent|isEmpty")
                && call.operands.size() == 1));
  }

  private static Instruction ask(Instruction question, Terminal.Result optional, Cursor out) {
    Instruction isPresent = Objects.requireNonNull(optional.isPresent());
    return switch (question.method()) {
      case "isPresent" -> isPresent;
      case "isEmpty" -> out.apply(Opcodes.IXOR, isPresent, out.constant(1));
      case "orElse" ->
          out.add(
              Instruction.Kind.SELECT,
              question.type,
              isPresent,
              optional.value(),
              question.operand(1));
      default -> {
        out.call(Cursor.RUNTIME, "checkPresent", "(Z)V", isPresent);
        yield optional.value();
      }
    };
  }

  private boolean lowerArrayCall(Instruction call, Cursor out) {
    String name = call.method();
    boolean isLoop =
        name.equals("parallelPrefix")
            || (name.equals("parallelSetAll") && hasLambda(call))
            || (name.equals("fill") && aliases.isHandle(call.operand(0)));
    if (!isLoop || !kinds.isFlat(call.operand(0).type)) {
      return false;
    }
    Instruction array = call.operand(0);
    Instruction last = call.operand(call.operands.size() - 1);
    boolean isPart = call.operands.size() > 2;
    Instruction from = isPart ? call.operand(1) : out.constant(0);
    Instruction to = isPart ? call.operand(2) : out.length(array);
    if (isPart) {
      ArrayCalls.checkRange(out, array, from, to, false);
    }
    if (name.equals("parallelPrefix")) {
      out.call(
          ArrayCalls.OWN_METHODS,
          name,
          "([Ljava/lang/Object;IILjava/lang/Object;)V",
          array,
          from,
          to,
          last);
      return true;
    }
    LoopBuilder loop = LoopBuilder.over(out, from, to);
    Instruction position = loop.position();
    loop.steps.store(
        array,
        position,
        name.equals("fill") ? last : loop.apply(last, Cursor.component(array.type), position));
    loop.launch();
    return true;
  }
}
