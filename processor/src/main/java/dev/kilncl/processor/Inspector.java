package dev.kilncl.processor;

import dev.kilncl.processor.ir.Form;
import dev.kilncl.processor.ir.IrPrinter;
import dev.kilncl.processor.ir.KernelCode;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.output.Note;
import dev.kilncl.processor.verify.Verifier;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/** Prints and verifies one kernel's IR after each pass, as far as the options ask for that. */
final class Inspector {
  private final Options options;
  private final List<Note> notes;

  /** Many passes leave most programs as they are. */
  private final IdentityHashMap<Program, Form> verified = new IdentityHashMap<>();

  Inspector(Options options, List<Note> notes) {
    this.options = options;
    this.notes = notes;
  }

  /** Throws if the IR is broken, after printing it. */
  void after(Pass pass, KernelCode code) {
    if (options.dumps(pass.name())) {
      notes.add(dump(pass, code));
    }
    if (options.verifies()) {
      for (KernelCode.Part part : code.parts()) {
        if (verified.put(part.program(), pass.form()) != pass.form()) {
          verify(pass, code.spec(), part);
        }
      }
    }
  }

  private static Note dump(Pass pass, KernelCode code) {
    StringBuilder text = new StringBuilder("The IR of " + code.spec().name());
    text.append(" after " + pass.name() + ", in the " + pass.form() + " form:");
    List<KernelCode.Part> parts = code.parts();
    for (KernelCode.Part part : parts) {
      text.append("\n// ").append(part.role()).append('\n').append(IrPrinter.print(part.program()));
    }
    return new Note(text.toString(), parts.get(0).program().kernel().position());
  }

  private static void verify(Pass pass, KernelSpec spec, KernelCode.Part part) {
    Optional<String> problem = Verifier.check(part.program(), pass.form());
    if (problem.isPresent()) {
      throw new IllegalStateException(
          "after "
              + pass.name()
              + ", the IR of "
              + spec.name()
              + " ("
              + part.role()
              + ") is broken: "
              + problem.get());
    }
  }
}
