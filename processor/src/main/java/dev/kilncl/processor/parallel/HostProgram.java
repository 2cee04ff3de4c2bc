package dev.kilncl.processor.parallel;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.entry.KernelEntries;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.tree.MethodNode;

/**
 * A program that has been compiled.
 *
 * @param method its sequential part
 * @param inputs its parameters
 * @param sites the places in that which launch a loop, by their numbers
 * @param copies what it took from other top-level classes
 * @param waits each place where the host may wait for the device, and why
 */
public record HostProgram(
    KernelSpec spec,
    Position declaration,
    MethodNode method,
    List<Input> inputs,
    List<Site> sites,
    List<Fusion.Group> groups,
    List<LinkedKernel.Copy> copies,
    Map<String, Position> waits) {
  /** One parameter, which may be or hold arrays that the program may write. */
  public record Input(String name, boolean holdsArrays, boolean isWritten) {}

  /** One loop, and the kernel that runs it alone. */
  public record Site(Instruction loop, LoopKernel kernel) {
    /** Whether the program may catch its fault. */
    public boolean isGuarded() {
      return !loop.handlers.isEmpty();
    }
  }

  /** Each once. */
  public List<KernelEntries> kernels() {
    Set<KernelEntries> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    return Stream.concat(
            sites.stream().map(Site::kernel), groups.stream().map(Fusion.Group::kernel))
        .map(LoopKernel::code)
        .filter(seen::add)
        .toList();
  }
}
