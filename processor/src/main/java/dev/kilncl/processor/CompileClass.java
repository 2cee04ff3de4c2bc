package dev.kilncl.processor;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.entry.KernelEntries;
import dev.kilncl.processor.host.HostWriter;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.lower.LowerClass;
import dev.kilncl.processor.lower.LoweredClass;
import dev.kilncl.processor.output.CheckReport;
import dev.kilncl.processor.output.Descriptor;
import dev.kilncl.processor.output.Note;
import dev.kilncl.processor.output.ProgramReport;
import dev.kilncl.processor.parallel.CompileProgram;
import dev.kilncl.processor.parallel.HostProgram;
import dev.kilncl.processor.print.Printer;
import dev.kilncl.processor.read.Library;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.MethodTooLargeException;

/** Takes the kernels and programs of one class to the texts of its files. */
final class CompileClass {
  /** Follows the name of a class's files in that of the class with its programs' host code. */
  static final String HOST = "_KilnHost";

  /**
   * A class's errors, and its files if there is no error.
   *
   * @param hostCode empty unless it has programs
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Result(
      List<Problem> problems,
      List<Note> notes,
      String source,
      String descriptor,
      byte[] hostCode) {}

  private final Library library;
  private final Options options;
  private final Position place;
  private final List<Problem> problems = new ArrayList<>();
  private final List<Note> notes = new ArrayList<>();
  private final List<KernelEntries> declared = new ArrayList<>();
  private final List<HostProgram> programs = new ArrayList<>();

  private CompileClass(Library library, String className, Options options) {
    this.library = library;
    this.options = options;
    place = new Position(className, "", "", 0);
  }

  /** Takes the class's binary name, and what its files are named after. */
  static Result run(
      Library library,
      String className,
      String baseName,
      List<KernelSpec> kernels,
      Options options) {
    CompileClass job = new CompileClass(library, className, options);
    try {
      kernels.forEach(job::compile);
      if (job.declared.size() + job.programs.size() == kernels.size()) {
        return job.write(className.substring(0, className.lastIndexOf('.') + 1) + baseName + HOST);
      }
    } catch (MethodTooLargeException | ClassTooLargeException e) {
      job.problems.add(
          new Problem(
              Code.TOO_LARGE,
              "The host code of this class's programs does not fit a class file",
              job.programs.get(0).declaration()));
    } catch (RuntimeException | StackOverflowError e) {
      job.problems.add(
          new Problem(Code.INTERNAL, "Cannot compile the kernels: " + describe(e), job.place));
    }
    return new Result(job.problems, job.notes, "", "", new byte[0]);
  }

  private void compile(KernelSpec kernel) {
    if (!kernel.isProgram()) {
      compile(kernel, place, problems).ifPresent(declared::add);
      return;
    }
    boolean isOverload =
        programs.stream().anyMatch(other -> other.spec().name().equals(kernel.name()));
    try {
      new CompileProgram(library, kernel, place)
          .run(kernel.name() + (isOverload ? "-" + programs.size() : ""), this::compile, problems)
          .ifPresent(programs::add);
    } catch (Refusal refusal) {
      problems.add(refusal.problem());
    }
  }

  private Optional<KernelEntries> compile(KernelSpec kernel, Position at, List<Problem> found) {
    return Pipeline.run(library, kernel, at, new Inspector(options, notes), found);
  }

  private Result write(String hostClass) {
    List<KernelEntries> all = new ArrayList<>(declared);
    programs.forEach(program -> all.addAll(program.kernels()));
    declared.forEach(kernel -> addJagged(kernel, all));
    for (HostProgram program : programs) {
      program.sites().stream()
          .map(site -> site.kernel().code())
          .forEach(kernel -> addJagged(kernel, all));
    }
    LoweredClass lowered = LowerClass.run(all);
    if (options.reportsChecks()) {
      declared.forEach(kernel -> notes.addAll(CheckReport.of(kernel.plan())));
      programs.forEach(program -> notes.addAll(ProgramReport.of(program)));
    }
    return new Result(
        problems,
        notes,
        Printer.print(place.className(), lowered.programs()),
        Descriptor.of(lowered, programs),
        programs.isEmpty()
            ? new byte[0]
            : HostWriter.classFile(
                hostClass.replace('.', '/'),
                programs.get(0).declaration().file(),
                programs.stream().map(HostProgram::method).toList()));
  }

  /**
   * Translates a kernel that uses nested arrays once more. If it does with a row what only a whole
   * array allows, launches on jagged arrays are refused.
   */
  private void addJagged(KernelEntries kernel, List<KernelEntries> all) {
    KernelSpec jagged = kernel.spec().jagged();
    if (kernel.plan().linked().arguments().stream()
            .anyMatch(type -> type instanceof ArrayType array && array.depth() > 1)
        && all.stream().noneMatch(other -> other.spec().equals(jagged))) {
      Pipeline.run(
              library, jagged, place, new Inspector(options, new ArrayList<>()), new ArrayList<>())
          .ifPresent(all::add);
    }
  }

  /** Says in one line what went wrong in Kiln itself, and where. */
  private static String describe(Throwable failure) {
    return Stream.of(failure.getStackTrace())
        .filter(frame -> frame.getClassName().startsWith(Pipeline.class.getPackageName()))
        .findFirst()
        .map(frame -> failure + " in " + frame.getFileName() + ":" + frame.getLineNumber())
        .orElseGet(failure::toString);
  }
}
