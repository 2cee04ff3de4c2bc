package dev.kilncl.processor.lower;

import dev.kilncl.processor.print.CFunction;
import dev.kilncl.processor.print.CProgram;
import dev.kilncl.processor.print.Namer;
import dev.kilncl.processor.print.Support;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects the C functions of one program, each once however many kernels and versions use it. */
final class ProgramBuilder {

  final Namer names = new Namer();
  final Support support = new Support();
  final CTypes types = new CTypes(this);
  final CArrays arrays = new CArrays(this);
  final CTables tables = new CTables(this);
  final LowerIntrinsics intrinsics = new LowerIntrinsics(this);
  final Numbering numbers;
  final LowerOperations operations;

  private @Nullable ProgramBuilder inTurns;
  private int details;
  private final DeviceFeatures features;
  private final Map<CFunction, String> defined = new HashMap<>();
  private final List<CFunction> functions = new ArrayList<>();

  /** Starts a program that shares its numbering with the rest of its class. */
  ProgramBuilder(DeviceFeatures features, Numbering numbers) {
    this.features = features;
    this.numbers = numbers;
    this.operations = new LowerOperations(support, features.fastMath());

    support.use("kiln_intel_ids");
    if (!features.fastMath()) {
      support.use("kiln_intel_order");
    }
  }

  /** The other form of this program, which it has once this is called. */
  ProgramBuilder inTurns() {
    if (inTurns == null) {
      inTurns = new ProgramBuilder(features, numbers);
    }
    return inTurns;
  }

  /**
   * Adds the macro that the runtime sets if a class has assertions enabled, and returns its name.
   */
  String asserting(String className) {
    String name = "KILN_ASSERTS_" + numbers.asserting(className);
    return support.define(name, "#ifndef " + name + "\n#define " + name + " 0\n#endif");
  }

  /** Adds a function, whatever its name so far, unless it is there, and returns its name. */
  String define(CFunction function, Supplier<String> newName) {
    return defined.computeIfAbsent(
        function,
        unused -> {
          String name = newName.get();
          functions.add(function.named(name));
          return name;
        });
  }

  /** Makes room in a fault for so many details after the first two. */
  void needDetails(int count) {
    details = Math.max(details, count);
  }

  CProgram build() {
    List<String> sources = new ArrayList<>(support.sources());
    if (details > 0) {
      sources.add(0, "#define KILN_DETAILS " + details);
    }
    return new CProgram(
        features.doubles(),
        features.fastMath(),
        features.longAtomics(),
        features.fence(),
        sources,
        tables.definitions(),
        List.copyOf(functions),
        inTurns == null ? null : inTurns.build());
  }
}
