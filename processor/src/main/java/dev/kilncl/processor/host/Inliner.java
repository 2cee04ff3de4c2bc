package dev.kilncl.processor.host;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.read.Classes;
import dev.kilncl.processor.read.MethodCode;
import dev.kilncl.processor.read.Methods;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Puts the graphs of methods in the place of their calls. */
public final class Inliner {
  private static final int MAX_INSTRUCTIONS = 20_000;

  private static final int MAX_NESTING = 2;

  private final Graph graph;
  private final Methods methods;
  private int size;

  public Inliner(Graph graph, Methods methods) {
    this.graph = graph;
    this.methods = methods;
  }

  /** The graph is not tidy afterwards. A constructor's call must have its object first. */
  public void inline(Map<Instruction, MethodCode> calls) {
    for (Block block : graph.blocks) {
      // From the end, so that the calls before stay in this block.
      for (int i = block.instructions.size() - 1; i >= 0; i--) {
        MethodCode callee = calls.get(block.instructions.get(i));
        if (callee != null) {
          inline(block, i, callee);
        }
      }
    }
  }

  private void inline(Block block, int number, MethodCode callee) {
    Instruction call = block.instructions.get(number);
    refuseRecursion(call.place, callee);
    methods.noteCopy(callee);
    Graph body = GraphReader.read(callee, call.place);
    size += body.instructions().size();
    if (size > MAX_INSTRUCTIONS) {
      throw call.place.refusal(
          Code.TOO_LARGE,
          "With the helpers that hold its streams or take its arrays, this program has over "
              + MAX_INSTRUCTIONS
              + " operations");
    }
    Block rest = new Block();
    rest.instructions.addAll(block.instructions.subList(number + 1, block.instructions.size()));
    if (call.type.getSort() != Type.VOID) {
      rest.parameters.add(
          new Instruction(Instruction.Kind.PARAMETER, call.type, List.of(), call.place));
      call.replaceBy(rest.parameters.get(0));
    }
    for (Block own : body.blocks) {
      for (Instruction each : own.instructions) {
        if (each.canThrow()) {
          each.handlers = Stream.concat(each.handlers.stream(), call.handlers.stream()).toList();
        }
      }
      if (own.last().returns()) {
        Instruction exit = own.instructions.remove(own.instructions.size() - 1);
        new Cursor(own.instructions, exit.place, List.of()).jump(rest, exit.operands);
      }
    }
    block.instructions = new ArrayList<>(block.instructions.subList(0, number));
    Cursor out = new Cursor(block.instructions, call.place, call.handlers);
    if (call.opcode() != Opcodes.INVOKESTATIC) {
      out.call(
          "java/util/Objects",
          "requireNonNull",
          "(Ljava/lang/Object;)Ljava/lang/Object;",
          call.operand(0));
    }
    out.jump(body.entry, call.operands);
  }

  private static void refuseRecursion(Place call, MethodCode callee) {
    int depth = 0;
    for (Place outer = call; outer != null; outer = outer.caller()) {
      depth += outer.method().equals(callee.id()) ? 1 : 0;
    }
    // A helper may be given a lambda that calls it with another.
    if (depth > MAX_NESTING) {
      throw call.refusal(
          Code.HOST_CODE,
          Classes.display(callee.owner)
              + "."
              + callee.node.name
              + " is recursive, and holds a parallel part or takes an array of the program",
          "Write it with a loop.");
    }
  }
}
