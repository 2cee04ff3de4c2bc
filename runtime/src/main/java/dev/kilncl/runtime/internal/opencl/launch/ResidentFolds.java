package dev.kilncl.runtime.internal.opencl.launch;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.opencl.buffer.DeviceBuffer;
import dev.kilncl.runtime.internal.opencl.context.BufferStorage;
import dev.kilncl.runtime.internal.opencl.context.OpenClContext;
import dev.kilncl.runtime.internal.opencl.program.Arguments;
import dev.kilncl.runtime.internal.opencl.program.EntryPoint;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The partial results of a program's loop, which the device folds into cells. After them comes the
 * total of the earlier pieces.
 */
final class ResidentFolds implements AutoCloseable {
  /** Null if the one group of the launch stores the results itself. */
  final @Nullable DeviceBuffer partials;

  private final OpenClContext context;
  private final Launch launch;
  private final List<Integer> cells;
  private final int total;
  private boolean isFirst = true;

  ResidentFolds(OpenClContext context, Launch launch, KernelSpec.Reduce reduce) {
    this.context = context;
    this.launch = launch;
    cells = reduce.cells();
    // No later piece has more groups than the first of a launch that is not paced.
    total = launch.plan.firstPiece().groups();
    partials =
        total == 1 && launch.piece.isWhole()
            ? null
            : context.pool.take((total + 1L) * reduce.bytes(), false, launch.queue);
  }

  /** Follows a piece. Needs the lock. */
  void finish(Bindings bindings, String work) {
    if (partials == null) {
      return;
    }
    int[] sizes = new int[4 + cells.size()];
    Arrays.fill(sizes, 1, 4, Integer.BYTES);
    Arguments arguments = new Arguments(sizes);
    bindings.clear();
    arguments.buffers[0] = bindings.add(partials, true);
    arguments.scalars[1] = launch.piece.groups();
    arguments.scalars[2] = total;
    arguments.scalars[3] = isFirst ? 0 : 1;
    for (int i = 0; i < cells.size(); i++) {
      DeviceBuffer cell = BufferStorage.buffer(requireNonNull(launch.call.spans[cells.get(i)]));
      arguments.buffers[4 + i] = bindings.add(cell, 0, Long.BYTES, true);
    }
    EntryPoint finish = requireNonNull(launch.plan.finish());
    bindings.launch(
        launch.queue, finish, arguments, launch.plan.finishing(finish), work, true, null);
    isFirst = false;
  }

  @Override
  public void close() {
    if (partials != null) {
      context.pool.giveBack(partials);
    }
  }
}
