package dev.kilncl.runtime.launch;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.Signature;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.program.ArrayView;
import dev.kilncl.runtime.internal.program.Memory;

/** Readies the arrays of a program for one launch. */
final class LoopArrays {
  private record Range(int from, int to) {}

  private LoopArrays() {}

  /**
   * Returns whether a kernel reads an array that has a null. Apart, its loops might fill it first.
   */
  static boolean readsNull(Signature signature, Object[] arguments) {
    for (int p = 0; p < arguments.length; p++) {
      if (signature.read[p]
          && arguments[p] instanceof ArrayView view
          && view.memory.holdsReferences()) {
        view.memory.update();
        if (view.memory.hasNull(view.offset, view.offset + view.count)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Gives the device the elements that the launch needs, and notes those that it changes. */
  static void prepare(
      Signature signature, Call call, Object[] arguments, long[] terms, boolean isGuarded) {
    KernelSpec spec = signature.spec;
    boolean[] isFilled = new boolean[arguments.length];
    for (int p = 0; p < arguments.length; p++) {
      if (arguments[p] instanceof ArrayView view && (signature.read[p] || signature.written[p])) {
        Memory memory = view.memory;
        // After a fault that the program catches, the other elements must be the old ones.
        isFilled[p] =
            signature.written[p]
                && !isGuarded
                && (memory.isStale() || memory.hasSource() || memory.holdsReferences())
                && fills(spec, p, view, terms);
        if (memory.isStale() && (signature.read[p] || !isFilled[p])) {
          memory.update();
        }
        if (memory.holdsReferences() && signature.read[p]) {
          Range range = reached(spec, p, view, terms);
          memory.requireNoNull(range.from, range.to);
        } else if (memory.holdsReferences() && !isFilled[p]) {
          call.marks = call.marks == null ? new Span[arguments.length] : call.marks;
          call.marks[p] = memory.marks(view.offset, view.count);
        }
      }
    }
    for (int p = 0; p < arguments.length; p++) {
      if (arguments[p] instanceof ArrayView view && signature.written[p]) {
        Range range = reached(spec, p, view, terms);
        view.memory.noteDeviceStores(range.from, range.to, isFilled[p]);
      }
    }
  }

  /** The elements of its memory that a launch may use through an array. */
  private static Range reached(KernelSpec spec, int parameter, ArrayView view, long[] terms) {
    KernelSpec.Reach reach = view.nesting.axes() == 1 ? spec.reach(parameter) : null;
    int from = reach == null ? 0 : clamp(terms[reach.first()], view.count);
    int to =
        reach == null
            ? view.count
            : Math.min(clamp(terms[reach.last()], view.count - 1) + 1, view.count);
    return new Range(view.offset + from, view.offset + to);
  }

  private static int clamp(long index, int most) {
    return (int) Math.max(0, Math.min(index, most));
  }

  /** Returns whether a launch stores to every element of an array's memory. */
  private static boolean fills(KernelSpec spec, int parameter, ArrayView view, long[] terms) {
    KernelSpec.Reach reach = spec.reach(parameter);
    return (spec.reduce() != null && spec.reduce().cells().contains(parameter))
        || (view.isWhole()
            && spec.overwrites(parameter, terms)
            && (reach == null
                || (terms[reach.first()] <= 0 && terms[reach.last()] >= view.length - 1)));
  }
}
