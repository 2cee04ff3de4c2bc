package dev.kilncl.processor.group;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Form;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Teams;
import java.util.ArrayList;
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
public record GroupResources(
    boolean isCollective,
    long arrayBytes,
    int slots,
    int portableSlots,
    boolean usesTiles,
    boolean votes,
    long keptBytes) {
  /** Takes a program of the {@linkplain Form#EXPLICIT explicit form}. */
  public static GroupResources of(Program flat, KernelSpec spec) {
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
    boolean usesScratch = flat.uses(Builtin::usesScratch);
    return new GroupResources(
        !operations.isEmpty() || !arrays.isEmpty(),
        arrays.stream().mapToLong(array -> units(array) * DeviceTypes.UNIT_BYTES).sum(),
        usesScratch ? subGroups + (onGroup.contains(Builtin.SHUFFLE) ? items : 0) : 0,
        usesScratch ? subGroups + items * (usesTiles ? DeviceTypes.TILE_SLOTS : 1) : 0,
        usesTiles,
        EnsureConvergence.votes(flat),
        0);
  }

  /** The shared arrays whose memory a function takes, in the order of its parameters. */
  public static List<ArrayType> arrays(Function function) {
    List<ArrayType> arrays = new ArrayList<>();
    for (Expr.View view : Nodes.find(Expr.View.class, function.body())) {
      if (view.operand().type() instanceof ArrayType source && source.isMemory()) {
        arrays.add((ArrayType) view.type());
      }
    }
    return arrays;
  }

  public static long units(ArrayType array) {
    long bytes = array.fixedSize() * array.innermost().bytes();
    return Math.max(1, (bytes + DeviceTypes.UNIT_BYTES - 1) / DeviceTypes.UNIT_BYTES);
  }

  public GroupResources max(GroupResources other) {
    return new GroupResources(
        isCollective || other.isCollective,
        Math.max(arrayBytes, other.arrayBytes),
        Math.max(slots, other.slots),
        Math.max(portableSlots, other.portableSlots),
        usesTiles || other.usesTiles,
        votes || other.votes,
        Math.max(keptBytes, other.keptBytes));
  }

  public GroupResources keeping(long bytes) {
    return new GroupResources(
        isCollective, arrayBytes, slots, portableSlots, usesTiles, votes, bytes);
  }

  /** Work-items that take turns need two rows of slots, and tiles six more. */
  public int slotsInTurns() {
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
