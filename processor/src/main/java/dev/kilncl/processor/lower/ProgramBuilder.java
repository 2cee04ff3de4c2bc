package dev.kilncl.processor.lower;

import dev.kilncl.processor.analyse.Effects;
import dev.kilncl.processor.c.CFunction;
import dev.kilncl.processor.c.CProgram;
import dev.kilncl.processor.c.Namer;
import dev.kilncl.processor.c.Support;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Position;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Collects the C functions of one program, each once however many kernels and versions use it. */
final class ProgramBuilder {
  final Namer names = new Namer();
  final Support support = new Support();
  final CTypes types = new CTypes(support);
  final LowerOperations operations;

  private final Needs needs;
  private final Map<Site, Integer> sites;
  private final Map<CFunction, String> defined = new HashMap<>();
  private final List<CFunction> functions = new ArrayList<>();

  /** Starts a program that numbers its fault sites in {@code sites}, with the rest of its class. */
  ProgramBuilder(Needs needs, Map<Site, Integer> sites) {
    this.needs = needs;
    this.sites = sites;
    this.operations = new LowerOperations(support, types, needs.fastMath());
  }

  int site(Site site) {
    return sites.computeIfAbsent(site, unused -> sites.size() + 1);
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

  /** Lowers a flat program's functions, and returns the name of the kernel's. */
  String define(Program program) {
    Effects effects = Effects.of(program);
    Map<String, String> callees = new HashMap<>();
    String name = "";
    for (Function function : program.functions().values()) {
      Position at = function.position();
      name =
          define(
              LowerFunction.run(function, this, effects, callees),
              () -> names.member(at.className(), at.method()));
      callees.put(function.id(), name);
    }
    return name;
  }

  CProgram build() {
    return new CProgram(
        needs.doubles(), needs.fastMath(), support.sources(), List.copyOf(functions));
  }
}
