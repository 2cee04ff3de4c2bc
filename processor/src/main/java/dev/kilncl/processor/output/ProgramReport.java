package dev.kilncl.processor.output;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.LoopSpec;
import dev.kilncl.processor.parallel.Fusion;
import dev.kilncl.processor.parallel.HostProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Says, for the option {@code kiln.checks}, how a program's loops run and where its host waits. */
public final class ProgramReport {
  private ProgramReport() {}

  public static List<Note> of(HostProgram program) {
    String name = program.spec().name();
    List<Note> notes = new ArrayList<>();
    for (HostProgram.Site site : program.sites()) {
      Position at = site.loop().place.shown();
      notes.addAll(CheckReport.of(site.kernel().code().plan(), "this loop of " + name, at));
    }
    for (Fusion.Group group : program.groups()) {
      LinkedKernel kernel = group.kernel().code().plan().linked();
      LoopSpec loop = requireNonNull(kernel.spec().loop());
      String spared =
          loop.dropped().stream().map(kernel::sourceName).collect(Collectors.joining(" or "));
      notes.add(
          new Note(
              "In "
                  + name
                  + ", the loops at "
                  + loop.lines()
                  + " run as one where they have one range"
                  + (group.isPlain() ? " and the first needs no schedule" : "")
                  + (spared.isEmpty() ? "." : ", and then need no memory for " + spared + "."),
              group.loops().get(0).place.shown()));
    }
    program
        .waits()
        .forEach(
            (wait, at) -> notes.add(new Note("In " + name + ", the host may " + wait + ".", at)));
    return notes.stream().distinct().toList();
  }
}
