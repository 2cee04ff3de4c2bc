package dev.kilncl.processor.parallel;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.host.Block;
import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Graph;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.host.Loop;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Proposes the neighbouring loops that one kernel may run. The runtime takes that kernel only if
 * the loops have one extent, and its test shows that no index needs what another has written.
 */
public final class Fusion {
  private static final int MAX_LOOPS = 8;

  /**
   * Some loops, their kernel, and the arrays that it spares.
   *
   * @param isPlain whether it lacks a schedule of the first loop, and so suits only the launches
   *     that would not take that
   */
  public record Group(
      List<Instruction> loops, LoopKernel kernel, Set<Instruction> dropped, boolean isPlain) {}

  private final Map<Instruction, LoopKernel> apart;
  private final LoopKernels kernels;
  private final Predicate<Instruction> hasEffect;
  private final Map<Instruction, List<Instruction>> users;
  private final List<Group> groups = new ArrayList<>();

  /** For the end of each loop's range, and each array that one walks: all that likely end there. */
  private final Map<Object, Set<Object>> ends = new HashMap<>();

  private Fusion(
      Graph graph,
      Map<Instruction, LoopKernel> apart,
      LoopKernels kernels,
      Predicate<Instruction> hasEffect) {
    this.apart = apart;
    this.kernels = kernels;
    this.hasEffect = hasEffect;
    users = graph.users();
    apart.keySet().forEach(this::noteEnd);
  }

  /** Takes the kernel of each loop, and the host code that must find all earlier loops ended. */
  static List<Group> run(
      Graph graph,
      Map<Instruction, LoopKernel> apart,
      LoopKernels kernels,
      Predicate<Instruction> hasEffect) {
    Fusion pass = new Fusion(graph, apart, kernels, hasEffect);
    for (Block block : graph.blocks) {
      int at = 0;
      while (at < block.instructions.size()) {
        at = block.instructions.get(at).loop == null ? at + 1 : pass.fuseFrom(block, at);
      }
    }
    return pass.groups;
  }

  /** Returns the place after the last loop that it has taken. */
  private int fuseFrom(Block block, int first) {
    List<Instruction> loops = new ArrayList<>(List.of(block.instructions.get(first)));
    for (Instruction next : block.instructions.subList(first + 1, block.instructions.size())) {
      if (next.loop == null
          ? isBarrier(next, loops)
          : loops.size() == MAX_LOOPS || !mayJoin(next, loops)) {
        break;
      } else if (next.loop != null) {
        loops.add(next);
      }
    }
    for (; loops.size() > 1; loops.remove(loops.size() - 1)) {
      Group group = compile(List.copyOf(loops), block);
      if (group != null) {
        groups.add(group);
        break;
      }
    }
    return block.instructions.indexOf(loops.get(loops.size() - 1)) + 1;
  }

  private boolean isBarrier(Instruction code, List<Instruction> loops) {
    boolean usesElements =
        ArrayCalls.copies(code)
            || code.calls(Cursor.RUNTIME, "bits")
            || code.storesElement()
            || (code.loadsElement() && !code.isReference());
    return hasEffect.test(code)
        || (usesElements
            && loops.stream()
                .anyMatch(loop -> !Collections.disjoint(loop.inputs(), code.operands)));
  }

  private LoopKernel kernel(Instruction loop) {
    return requireNonNull(apart.get(loop));
  }

  private boolean mayJoin(Instruction next, List<Instruction> loops) {
    List<Instruction> all = Stream.concat(loops.stream(), Stream.of(next)).toList();
    // No reduction has those schedules.
    boolean keepsSchedules =
        all.stream().allMatch(loop -> requireNonNull(loop.loop).folds.isEmpty())
            || all.stream().allMatch(loop -> kernel(loop).vitalSchedules().isEmpty());
    return all.stream().allMatch(this::isFit)
        && (keepsSchedules || isMapAndFold(all))
        // Of two faults, the one that Java would not come to might be the first.
        && all.stream().filter(loop -> kernel(loop).keepsChecks()).count() <= 1
        && loops.stream()
            .flatMap(loop -> requireNonNull(loop.loop).folds.stream())
            .noneMatch(fold -> next.inputs().contains(fold.cell()))
        && loops.stream().allMatch(loop -> startTogether(loop, next) && agreeOnNulls(loop, next))
        && loops.stream().anyMatch(loop -> endTogether(loop, next))
        && shared(all).stream()
            .allMatch(array -> all.stream().allMatch(loop -> mayShare(loop, array)));
  }

  private boolean isMapAndFold(List<Instruction> loops) {
    return loops.size() == 2
        && !requireNonNull(loops.get(1).loop).folds.isEmpty()
        && kernel(loops.get(1)).vitalSchedules().isEmpty();
  }

  private boolean isFit(Instruction loop) {
    LoopKernel kernel = kernel(loop);
    return loop.handlers.isEmpty()
        && kernel.fastVersions() > 0
        && !kernel.plan().linked().program().any(Stmt.Print.class::isInstance);
  }

  private static boolean startTogether(Instruction a, Instruction b) {
    int indices = requireNonNull(a.loop).indices.size();
    return a.operands.size() == b.operands.size()
        && IntStream.range(0, indices)
            .allMatch(
                i ->
                    a.operand(i).type.equals(b.operand(i).type)
                        && areEqual(a.operand(indices + 2 * i), b.operand(indices + 2 * i)));
  }

  /** A loop that does not test an array must not get what stands in for a null. */
  private static boolean agreeOnNulls(Instruction a, Instruction b) {
    Loop first = requireNonNull(a.loop);
    Loop second = requireNonNull(b.loop);
    return first.inputs().stream()
        .filter(second.inputs()::contains)
        .allMatch(input -> first.optional.contains(input) == second.optional.contains(input));
  }

  private static boolean areEqual(Instruction a, Instruction b) {
    return a.equals(b) || (a.constant() != null && a.constant().equals(b.constant()));
  }

  /** Loops that walk one array are likely to have one range, however that is written. */
  private void noteEnd(Instruction loop) {
    Set<Object> signs = new HashSet<>(walked(loop));
    signs.add(end(loop));
    for (Object sign : List.copyOf(signs)) {
      signs.addAll(ends.getOrDefault(sign, Set.of()));
    }
    signs.forEach(sign -> ends.put(sign, signs));
  }

  private static Object end(Instruction loop) {
    Instruction end = loop.operand(loop.operands.size() - 1);
    return Objects.requireNonNullElse(end.constant(), end);
  }

  private boolean endTogether(Instruction a, Instruction b) {
    return requireNonNull(ends.get(end(a))).contains(end(b));
  }

  private Set<LoopKernel.Use> walked(Instruction loop) {
    return kernel(loop).uses(kernel(loop).plan().own()).keySet();
  }

  /** Spares a compilation where a loop from 0 is seen to look beyond its own element. */
  private boolean mayShare(Instruction loop, LoopKernel.Use array) {
    return !kernel(loop).touched().contains(array)
        || walked(loop).contains(array)
        || loop.operands.size() > 3
        || walked(loop).isEmpty()
        || !Integer.valueOf(0).equals(loop.operand(1).constant());
  }

  /** The arrays that one of the loops writes, and another uses. */
  private Set<LoopKernel.Use> shared(List<Instruction> loops) {
    return loops.stream()
        .flatMap(loop -> kernel(loop).written().stream())
        .filter(
            array ->
                loops.stream().filter(loop -> kernel(loop).touched().contains(array)).count() > 1)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private @Nullable Group compile(List<Instruction> loops, Block block) {
    Set<LoopKernel.Use> shared = shared(loops);
    Set<Instruction> dropped = new LinkedHashSet<>();
    shared.stream()
        .filter(array -> isNeedless(array, loops, block))
        .forEach(array -> dropped.add(array.input()));
    LoopKernel fused = kernels.of(loops, shared, dropped, new ArrayList<>());
    if (fused == null
        || fused.fastVersions() == 0
        || fused.touched().stream().anyMatch(array -> dropped.contains(array.input()))
        || (fused.keepsChecks() && loops.stream().noneMatch(loop -> kernel(loop).keepsChecks()))) {
      return null;
    }
    boolean isPlain =
        !loops.stream()
            .allMatch(loop -> fused.vitalSchedules().containsAll(kernel(loop).vitalSchedules()));
    return !isPlain || isMapAndFold(loops) ? new Group(loops, fused, dropped, isPlain) : null;
  }

  /**
   * Whether only these loops use a new array, each index its own element, and none an old value.
   */
  private boolean isNeedless(LoopKernel.Use use, List<Instruction> loops, Block block) {
    Instruction array = use.input();
    List<Instruction> using =
        loops.stream().filter(loop -> kernel(loop).touched().contains(use)).toList();
    Plan first = kernel(using.get(0)).plan();
    int parameter = requireNonNull(kernel(using.get(0)).uses(first.use().touched()).get(use));
    boolean startsAnew =
        block.instructions.contains(array)
            || (!first.use().read().contains(parameter) && first.coverage().containsKey(parameter));
    return (array.opcode() == Opcodes.MULTIANEWARRAY || array.calls(Cursor.GENERIC, "newLike"))
        && startsAnew
        && using.stream().allMatch(loop -> walked(loop).contains(use))
        && users.getOrDefault(array, List.of()).stream()
            .allMatch(user -> loops.contains(user) || user.opcode() == Opcodes.ARRAYLENGTH);
  }
}
