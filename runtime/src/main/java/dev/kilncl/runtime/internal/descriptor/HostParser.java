package dev.kilncl.runtime.internal.descriptor;

import java.util.ArrayList;
import java.util.List;

/** Reads the lines of one program, which follow those of all kernels. */
final class HostParser {
  private final List<KernelSpec> kernels;
  private final String signature;
  private final String method;
  private final String descriptor;
  private final List<HostSpec.Input> inputs = new ArrayList<>();
  private final List<KernelSpec.Copy> copies = new ArrayList<>();
  private final List<HostSpec.Loop> loops = new ArrayList<>();

  HostParser(Line header, List<KernelSpec> kernels) {
    this.kernels = kernels;
    signature = header.text();
    header.require(signature.indexOf('(') > 0, "the signature has no parameter list");
    method = header.text();
    descriptor = header.text();
  }

  void read(String keyword, Line line) {
    switch (keyword) {
      case "takes" ->
          inputs.add(
              new HostSpec.Input(line.text(), line.choice(line.word(), HostSpec.Use.values())));
      case "copies" -> copies.add(new KernelSpec.Copy(line.text(), line.text(), line.word()));
      case "loop" -> loops.add(new HostSpec.Loop(kernel(line), line.accept("guarded"), null));
      case "fuse" -> readFusion(line);
      default -> throw line.unknown(keyword);
    }
  }

  private int kernel(Line line) {
    int number = line.natural();
    line.require(number < kernels.size(), "a loop's kernel is missing");
    return number;
  }

  /** It is about the last loops so far. */
  private void readFusion(Line line) {
    int kernel = kernel(line);
    int count = line.natural();
    int first = loops.size() - count;
    line.require(count > 1 && first >= 0, "a fused loop is missing");
    int proved = line.natural();
    boolean isPlain = line.accept("plain");
    List<HostSpec.Source> sources = new ArrayList<>();
    while (sources.size() < kernels.get(kernel).declaredCount()) {
      HostSpec.Source source = new HostSpec.Source(line.natural(), line.natural());
      line.require(
          source.loop() < count
              && source.argument()
                  < kernels.get(loops.get(first + source.loop()).kernel()).declaredCount(),
          "a fused argument is missing");
      sources.add(source);
    }
    List<Integer> dropped = new ArrayList<>();
    while (line.hasNext()) {
      dropped.add(line.natural());
      line.require(dropped.get(dropped.size() - 1) < sources.size(), "a parameter is missing");
    }
    HostSpec.Fusion fusion =
        new HostSpec.Fusion(
            kernel, count, proved, isPlain, List.copyOf(sources), List.copyOf(dropped));
    loops.set(first, new HostSpec.Loop(loops.get(first).kernel(), false, fusion));
  }

  HostSpec finish() {
    return new HostSpec(
        signature,
        method,
        descriptor,
        List.copyOf(inputs),
        List.copyOf(copies),
        List.copyOf(loops));
  }
}
