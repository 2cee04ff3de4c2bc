package dev.kilncl.processor.parallel;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.entry.KernelEntries;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LoopSpec;
import dev.kilncl.processor.read.Methods;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compiles the kernels of one program, each once. */
public final class LoopKernels {
  /** Takes a kernel through the passes. */
  public interface Compiler {
    Optional<KernelEntries> compile(KernelSpec kernel, Position place, List<Problem> problems);
  }

  private final KernelSpec program;
  private final Position declaration;
  private final Methods methods;
  private final Compiler compiler;
  private final Map<List<Object>, Optional<KernelEntries>> compiled = new HashMap<>();

  LoopKernels(KernelSpec program, Position declaration, Methods methods, Compiler compiler) {
    this.program = program;
    this.declaration = declaration;
    this.methods = methods;
    this.compiler = compiler;
  }

  /**
   * Returns the kernel of some loops, or null if it has problems.
   *
   * @param shared the arrays that several of them use
   * @param dropped those whose elements it should keep in variables
   */
  @Nullable LoopKernel of(
      List<Instruction> loops,
      Set<LoopKernel.Use> shared,
      Set<Instruction> dropped,
      List<Problem> problems) {
    // With fastMath a driver would optimise a compensation away.
    LoopClass code = new LoopClass(loops, declaration, !program.fastMath());
    int indices = Objects.requireNonNull(loops.get(0).loop).indices.size();
    LoopSpec spec =
        new LoopSpec(
            loops.stream().map(loop -> loop.place.describe()).collect(Collectors.joining(" + ")),
            code.folds.stream()
                .map(
                    fold ->
                        new LoopSpec.Fold(
                            fold.reducer(),
                            code.isCompensated(fold),
                            indices + code.inputs.indexOf(fold.cell())))
                .toList(),
            shared.stream()
                .map(use -> indices + code.inputs.indexOf(use.input()) + use.path())
                .collect(Collectors.toCollection(TreeSet::new)),
            dropped.stream()
                .map(array -> indices + code.inputs.indexOf(array))
                .collect(Collectors.toCollection(TreeSet::new)));
    int number = compiled.size();
    return compiled
        .computeIfAbsent(
            List.of(code.identity(), spec),
            unused -> {
              String name =
                  HexFormat.of().formatHex(program.function().getBytes(StandardCharsets.UTF_8))
                      + "_"
                      + number;
              KernelSpec kernel =
                  program.forLoops(code.define(methods, name), number, indices, spec);
              return compiler.compile(kernel, loops.get(0).place.shown(), problems);
            })
        .map(entries -> new LoopKernel(entries, code.inputs))
        .orElse(null);
  }
}
