package dev.kilncl.processor.ir;

import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A kernel with all its code, specialised.
 *
 * @param declaration its function as it was declared, with enums in its signature
 * @param arguments the types of what the launcher passes, which its parameters may widen
 * @param enums the enums whose ordinals the code relies on
 * @param copies what it took from other top-level classes
 */
public record LinkedKernel(
    KernelSpec spec,
    Function declaration,
    List<Type> arguments,
    Program program,
    @Nullable Program combiner,
    List<EnumType> enums,
    List<Copy> copies) {

  /** A method or a field that the code was made from, and the fingerprint that it had. */
  public record Copy(String className, String member, String fingerprint) {}

  public Type argument(int parameter) {
    return arguments.get(parameter);
  }

  public List<Program> programs() {
    return combiner == null ? List.of(program) : List.of(program, combiner);
  }

  public long total(ToLongFunction<Program> measure) {
    return measure.applyAsLong(program) + (combiner == null ? 0 : measure.applyAsLong(combiner));
  }
}
