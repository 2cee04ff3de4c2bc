package dev.kilncl.processor.parallel;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Graph;
import dev.kilncl.processor.host.GraphReader;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.host.Loop;
import dev.kilncl.processor.read.MethodCode;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Gives a loop a further index where its body is nothing but a parallel {@code forEach} over one
 * range for all, after some arithmetic.
 */
final class NestLoops {
  private static final int MAX_INDICES = 3;

  private final Callees callees;

  private NestLoops(Callees callees) {
    this.callees = callees;
  }

  static void run(Graph graph, Callees callees) {
    NestLoops pass = new NestLoops(callees);
    graph.rewrite(
        (launch, out) -> {
          boolean isNested = launch.loop != null;
          while (isNested && requireNonNull(launch.loop).indices.size() < MAX_INDICES) {
            isNested = pass.nest(launch, launch.loop, out);
          }
          out.keep(launch);
        });
  }

  private boolean nest(Instruction launch, Loop loop, Cursor out) {
    Instruction call = loop.steps.get(loop.steps.size() - 1);
    MethodCode method = call.type.getSort() == Type.VOID ? callees.exact(call.code) : null;
    if (method == null
        || call.opcode() != Opcodes.INVOKESTATIC
        || !loop.guards.isEmpty()
        || !loop.steps.stream().allMatch(step -> step.equals(call) || step.isPure())) {
      return false;
    }
    Graph body = GraphReader.read(method, call.place);
    List<Instruction> code = body.instructions();
    Instruction inner = code.get(Math.max(0, code.size() - 2));
    Pipe pipe =
        body.blocks.size() == 1 && inner.method().equals("forEach") ? Pipe.before(inner) : null;
    if (pipe == null
        || !pipe.source().method().equals("range")
        || pipe.calls().size() != 1
        || inner.operand(1).lambdaTarget() == null
        || !code.subList(0, code.size() - 2).stream()
            .allMatch(
                each ->
                    each.isPure() || each.equals(pipe.source()) || pipe.calls().contains(each))) {
      return false;
    }
    List<String> names = method.parameterNames();
    for (int p = 0; p < call.operands.size(); p++) {
      body.entry.parameters.get(p).replaceBy(call.operand(p));
      loop.names.putIfAbsent(call.operand(p), p < names.size() ? names.get(p) : "value");
    }
    code.forEach(each -> each.operands.replaceAll(Instruction::current));
    Set<Instruction> varying = new HashSet<>(loop.indices);
    varying.addAll(loop.steps);
    code.stream()
        .filter(each -> !Collections.disjoint(each.operands, varying))
        .forEach(varying::add);
    if (varying.contains(pipe.source())) {
      return false;
    }
    loop.steps.remove(call);
    code.stream()
        .filter(Instruction::isPure)
        .forEach(each -> (varying.contains(each) ? loop.steps : out.out()).add(each));
    addIndex(launch, loop, pipe.source(), inner, out);
    return true;
  }

  private static void addIndex(
      Instruction launch, Loop loop, Instruction range, Instruction inner, Cursor out) {
    Instruction from = range.operand(0);
    Instruction index = new Instruction(Instruction.Kind.INDEX, from.type, List.of(), inner.place);
    launch.operands.add(
        loop.indices.size(), LoopBuilder.extent(out, from, range.operand(1), false, from.type));
    launch.operands.addAll(range.operands);
    loop.indices.add(index);
    Cursor steps = new Cursor(loop.steps, inner.place, List.of());
    LoopBuilder.apply(
        steps, inner.operand(1), Type.VOID_TYPE, LoopBuilder.shift(steps, from, index));
  }
}
