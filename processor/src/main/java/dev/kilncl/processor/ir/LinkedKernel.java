package dev.kilncl.processor.ir;

import java.util.List;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A kernel with all its code, specialised.
 *
 * @param declaration its function as it was declared, with enums in its signature, and with the
 *     hidden parameters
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
    List<Copy> copies,
    HostInput host)
    implements KernelCode {

  /** A method or a field that the code was made from, and the fingerprint that it had. */
  public record Copy(String className, String member, String fingerprint) {}

  public Type argument(int parameter) {
    return arguments.get(parameter);
  }

  /**
   * What the user calls a parameter. For a column that is its path, as in {@code cells[].count}.
   */
  public String sourceName(int parameter) {
    int hidden = parameter - (arguments.size() - host.parameters().size());
    HostInput.Parameter own = hidden < 0 ? null : host.parameters().get(hidden);
    return own != null && own.isPart()
        ? sourceName(Integer.parseInt(own.subject().get(0))) + own.subject().get(1)
        : declaration.parameters().get(parameter).name();
  }

  /** Names a parameter by the number of a declared one, and for a column its path from there. */
  public String path(int parameter) {
    int hidden = parameter - (arguments.size() - host.parameters().size());
    HostInput.Parameter own = hidden < 0 ? null : host.parameters().get(hidden);
    return own != null && own.isPart()
        ? own.subject().get(0) + own.subject().get(1)
        : Integer.toString(parameter);
  }

  public List<Program> programs() {
    return combiner == null ? List.of(program) : List.of(program, combiner);
  }

  public long total(ToLongFunction<Program> measure) {
    return measure.applyAsLong(program) + (combiner == null ? 0 : measure.applyAsLong(combiner));
  }

  @Override
  public List<Part> parts() {
    Part kernel = new Part("kernel", program);
    return combiner == null ? List.of(kernel) : List.of(kernel, new Part("combiner", combiner));
  }

  @Override
  public LinkedKernel map(UnaryOperator<Program> pass) {
    return new LinkedKernel(
        spec,
        declaration,
        arguments,
        pass.apply(program),
        combiner == null ? null : pass.apply(combiner),
        enums,
        copies,
        host);
  }

  public LinkedKernel with(Program newProgram) {
    return new LinkedKernel(
        spec, declaration, arguments, newProgram, combiner, enums, copies, host);
  }
}
