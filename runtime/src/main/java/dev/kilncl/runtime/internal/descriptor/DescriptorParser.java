package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.element.ElementType;
import java.util.ArrayList;
import java.util.List;

/** Reads a descriptor, and refuses one that the rest of the runtime could not trust. */
public final class DescriptorParser {
  private static final int FORMAT_VERSION = 2;

  private final List<ProgramSpec> programs = new ArrayList<>();
  private final List<Site> sites = new ArrayList<>();
  private final List<KernelParser> kernels = new ArrayList<>();
  private final List<KernelSpec> specs = new ArrayList<>();
  private final List<HostParser> hosts = new ArrayList<>();
  private final List<String> asserts = new ArrayList<>();
  private final List<Print> prints = new ArrayList<>();
  private final TypeTable types;

  private DescriptorParser(UserClasses classes) {
    types = new TypeTable(classes);
  }

  /** Parses the text of a descriptor. The resource's name is for messages. */
  public static Descriptor parse(String resource, String text, UserClasses classes) {
    String[] lines = text.split("\n", -1);
    readHeader(resource, new Line(resource, 1, lines[0]));
    DescriptorParser parser = new DescriptorParser(classes);
    for (int i = 1; i < lines.length; i++) {
      if (!lines[i].isBlank()) {
        Line line = new Line(resource, i + 1, lines[i]);
        parser.read(line);
        line.end();
      }
    }
    return parser.finish();
  }

  private static void readHeader(String resource, Line line) {
    line.require(line.accept("kiln-descriptor"), "it is not a Kiln descriptor");
    int version = line.natural();
    if (version > FORMAT_VERSION) {
      throw new KilnException(
          resource
              + " has format version "
              + version
              + ", but this runtime reads up to version "
              + FORMAT_VERSION
              + ". Use a kiln-runtime at least as new as the kiln-processor that compiled it.");
    }
    line.require(version > 0, "there is no format version 0");
    line.end();
  }

  private void read(Line line) {
    String keyword = line.word();
    switch (keyword) {
      case "program" -> {
        line.require(line.natural() == programs.size(), "programs are out of order");
        programs.add(
            new ProgramSpec(
                programs.size(),
                line.accept("doubles"),
                line.accept("fast-math"),
                line.accept("long-atomics"),
                line.accept("fence")));
      }
      case "type" -> types.read(line);
      case "asserts" -> {
        line.require(line.natural() == asserts.size(), "asserts are out of order");
        asserts.add(line.text());
      }
      case "site" -> readSite(line);
      case "print" -> readPrint(line);
      case "kernel" -> {
        line.require(hosts.isEmpty(), "a kernel follows a program");
        kernels.add(new KernelParser(line, types));
      }
      case "host" -> hosts.add(new HostParser(line, finishKernels()));
      default -> {
        if (!hosts.isEmpty()) {
          hosts.get(hosts.size() - 1).read(keyword, line);
        } else if (!kernels.isEmpty()) {
          kernels.get(kernels.size() - 1).read(keyword, line);
        } else {
          throw line.unknown(keyword);
        }
      }
    }
  }

  private void readSite(Line line) {
    line.require(line.natural() == sites.size() + 1, "sites are out of order");
    Site.Kind kind = line.choice(line.word(), Site.Kind.values());
    StackTraceElement frame =
        new StackTraceElement(line.text(), line.text(), line.text(), line.natural());
    Recipe thrown =
        switch (kind) {
          case INDEX, DIVIDE -> null;
          case THROW -> RecipeParser.readConstant(line);
          case MAKE -> RecipeParser.read(line);
        };
    sites.add(new Site(kind, frame, thrown));
  }

  private void readPrint(Line line) {
    line.require(line.natural() == prints.size() + 1, "prints are out of order");
    String format = line.text();
    List<ElementType> arguments = new ArrayList<>();
    while (line.hasNext()) {
      arguments.add(line.type());
    }
    prints.add(new Print(format, List.copyOf(arguments)));
  }

  private List<KernelSpec> finishKernels() {
    while (specs.size() < kernels.size()) {
      specs.add(kernels.get(specs.size()).finish(programs.size()));
    }
    return specs;
  }

  private Descriptor finish() {
    List<HostSpec> hostSpecs = new ArrayList<>();
    for (HostParser host : hosts) {
      hostSpecs.add(host.finish());
    }
    return new Descriptor(
        List.copyOf(programs),
        List.copyOf(asserts),
        List.copyOf(sites),
        List.copyOf(prints),
        List.copyOf(finishKernels()),
        List.copyOf(hostSpecs));
  }
}
