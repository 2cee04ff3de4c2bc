package dev.kilncl.processor.entry;

import dev.kilncl.processor.ir.Program;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * An OpenCL kernel, which is the last function of its program.
 *
 * @param bindings one for each of its parameters
 */
public record Entry(Program program, List<Binding> bindings) {
  Entry map(UnaryOperator<Program> pass) {
    return new Entry(pass.apply(program), bindings);
  }
}
