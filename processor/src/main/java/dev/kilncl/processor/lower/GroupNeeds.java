package dev.kilncl.processor.lower;

import dev.kilncl.processor.group.KeepTogether;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Teams;
import java.util.List;

/**
 * What a version of a group kernel needs in local memory. Collective operations go through a
 * <em>scratch</em> of 8-byte slots: one for each sub-group, and then some for each work-item.
 *
 * @param slots the scratch on a device that has sub-groups of its own
 * @param portableSlots the scratch on any other
 * @param votes whether some condition around a collective operation is checked as the kernel runs
 * @param keptBytes the most that a work-item keeps of its variables when the work-items take turns
 */
public record GroupNeeds(
    boolean isCollective,
    long arrayBytes,
    int slots,
    int portableSlots,
    boolean usesTiles,
    boolean votes,
    long keptBytes) {
  /** Shared arrays are made of such units, so that they are aligned for any vector. */
  static final int UNIT_BYTES = 16;

  static final int TILE_SLOTS = 3;

  static GroupNeeds of(Program flat, KernelSpec spec) {
    List<Expr.Intrinsic> operations =
        flat.find(Expr.Intrinsic.class).stream().filter(e -> e.builtin().isCollective()).toList();
    List<Builtin> onGroup =
        operations.stream()
            .filter(e -> e.builtin().kind() == Builtin.Kind.TEAM && !e.isOnSubGroup())
            .map(Expr.Intrinsic::builtin)
            .toList();
    List<ArrayType> arrays = arrays(flat.kernel());
    int items = spec.groupItems();
    int subGroups = (items - 1) / Teams.SUB_GROUP_SIZE + 1;
    boolean usesTiles = flat.uses(builtin -> builtin.kind() == Builtin.Kind.TILE);
    boolean usesScratch = flat.uses(GroupNeeds::usesScratch);
    return new GroupNeeds(
        !operations.isEmpty() || !arrays.isEmpty(),
        arrays.stream().mapToLong(array -> units(array) * UNIT_BYTES).sum(),
        usesScratch ? subGroups + (onGroup.contains(Builtin.SHUFFLE) ? items : 0) : 0,
        usesScratch ? subGroups + items * (usesTiles ? TILE_SLOTS : 1) : 0,
        usesTiles,
        KeepTogether.votes(flat),
        0);
  }

  static boolean usesScratch(Builtin builtin) {
    return builtin.isCollective() && builtin != Builtin.BARRIER;
  }

  /** The shared arrays that a function makes, in its order. */
  static List<ArrayType> arrays(Function function) {
    return Nodes.find(Expr.NewArray.class, function.body()).stream()
        .map(Expr.NewArray::type)
        .filter(ArrayType::isShared)
        .toList();
  }

  static long units(ArrayType array) {
    return Math.max(
        1, (array.fixedSize() * array.innermost().bytes() + UNIT_BYTES - 1) / UNIT_BYTES);
  }

  GroupNeeds max(GroupNeeds other) {
    return new GroupNeeds(
        isCollective || other.isCollective,
        Math.max(arrayBytes, other.arrayBytes),
        Math.max(slots, other.slots),
        Math.max(portableSlots, other.portableSlots),
        usesTiles || other.usesTiles,
        votes || other.votes,
        Math.max(keptBytes, other.keptBytes));
  }

  GroupNeeds keeping(long bytes) {
    return new GroupNeeds(isCollective, arrayBytes, slots, portableSlots, usesTiles, votes, bytes);
  }

  /** Work-items that take turns need two rows of slots, and tiles six more. */
  int slotsInTurns() {
    return (usesTiles ? 3 : 2) * portableSlots;
  }

  public long bytesInTurns() {
    return arrayBytes + (long) slotsInTurns() * Long.BYTES;
  }

  public long bytes() {
    return arrayBytes + (long) slots * Long.BYTES;
  }

  public long portableBytes() {
    return arrayBytes + (long) portableSlots * Long.BYTES;
  }
}
