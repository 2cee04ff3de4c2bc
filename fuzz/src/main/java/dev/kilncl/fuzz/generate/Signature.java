package dev.kilncl.fuzz.generate;

import dev.kilncl.fuzz.generate.Parameter.Role;
import java.util.ArrayList;
import java.util.List;

/** The parameters of a kernel that returns nothing, as a writer declares them. */
final class Signature {
  private final List<Parameter> parameters = new ArrayList<>();
  private final List<String> declarations = new ArrayList<>();

  void declare(String type, String name, Role role, int axis) {
    parameters.add(new Parameter(name, role, axis));
    declarations.add(type + " " + name);
  }

  /** Takes the extents that its launches choose from. */
  RandomKernel kernel(long seed, CharSequence helpers, CharSequence body, List<Integer> extents) {
    String header =
        "@Kernel\nstatic void "
            + RandomKernel.method(seed)
            + "("
            + String.join(", ", declarations)
            + ")";
    return new RandomKernel(
        seed,
        Text.layOut(helpers + Text.block(header, body.toString())),
        List.copyOf(parameters),
        extents,
        null);
  }
}
