package dev.kilncl.processor.output;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.parallel.Fusion;
import dev.kilncl.processor.parallel.HostProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes what a descriptor says about the sequential part of one program. */
final class HostLines {
  /** Takes the words of a line. */
  interface Out {
    void line(Object... words);
  }

  private HostLines() {}

  /** Takes all the kernels of the descriptor. */
  static void write(HostProgram program, List<KernelSpec> kernels, Out out) {
    String id = program.spec().function();
    out.line(
        "host",
        Words.escape(program.spec().signature()),
        Words.escape(program.method().name),
        Words.escape(id.substring(id.indexOf('('))));
    for (HostProgram.Input input : program.inputs()) {
      out.line(
          "  takes",
          Words.escape(input.name()),
          input.isWritten() ? "write" : input.holdsArrays() ? "read" : "plain");
    }
    for (LinkedKernel.Copy copy : program.copies()) {
      out.line(
          "  copies",
          Words.escape(copy.className()),
          Words.escape(copy.member()),
          copy.fingerprint());
    }
    for (int s = 0; s < program.sites().size(); s++) {
      HostProgram.Site site = program.sites().get(s);
      out.line(
          "  loop",
          kernels.indexOf(site.kernel().code().spec()),
          site.isGuarded() ? "guarded" : "");
      for (Fusion.Group group : program.groups()) {
        int count = group.loops().size();
        if (group.loops().get(count - 1).equals(site.loop())) {
          out.line(
              "  fuse",
              kernels.indexOf(group.kernel().code().spec()),
              count,
              group.kernel().fastVersions(),
              group.isPlain() ? "plain" : "",
              arguments(group, program.sites().subList(s + 1 - count, s + 1)));
        }
      }
    }
  }

  private static String arguments(Fusion.Group group, List<HostProgram.Site> parts) {
    KernelSpec fused = group.kernel().code().spec();
    List<Integer> numbers = new ArrayList<>();
    for (int index = 0; index < fused.indexCount(); index++) {
      numbers.addAll(List.of(0, index));
    }
    for (var input : group.kernel().inputs()) {
      int part = 0;
      while (!parts.get(part).kernel().inputs().contains(input)) {
        part++;
      }
      numbers.addAll(
          List.of(part, fused.indexCount() + parts.get(part).kernel().inputs().indexOf(input)));
    }
    numbers.addAll(requireNonNull(fused.loop()).dropped());
    return numbers.stream().map(String::valueOf).collect(Collectors.joining(" "));
  }
}
