package dev.kilncl.runtime.internal.opencl.launch;

import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.opencl.plan.Schedule;
import dev.kilncl.runtime.internal.profile.Work;
import dev.kilncl.runtime.internal.term.Term;
import dev.kilncl.runtime.internal.term.Terms;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Says for the profile how a launch runs, how much it moves, and why it is not faster. */
final class LaunchReport {
  private final KernelSpec kernel;
  private final Call call;
  private final long[] values;

  private LaunchReport(KernelSpec kernel, Call call) {
    this.kernel = kernel;
    this.call = call;
    values = Terms.evaluate(kernel.terms(), call);
  }

  static Work of(CompiledKernel kernel, Call call, Schedule schedule) {
    LaunchReport report = new LaunchReport(kernel.spec(), call);
    List<String> remarks = new ArrayList<>();
    String failure = report.failure(schedule.position());
    if (failure != null) {
      remarks.add("ran a slower version, because " + failure);
    }
    if (kernel.spec().doubles() != null) {
      remarks.add("takes floats, but computes in doubles at " + kernel.spec().doubles());
    }
    String layout = kernel.spec().group() == null ? schedule.describe() : "its own groups";
    return Work.launch(
        kernel.name(),
        call.size(),
        schedule.version().canFault(),
        new Work.Launch(layout, report.bytes(), remarks));
  }

  /**
   * The part of each array that the launch can reach, once if it is read and once if it is written.
   */
  private long bytes() {
    long bytes = 0;
    for (int p = 0; p < kernel.parameters().size(); p++) {
      Parameter array = kernel.parameters().get(p);
      KernelSpec.Reach reach = kernel.reach(p);
      long elements = array.kind() == Parameter.Kind.ARRAY ? call.value(p) : 0;
      if (reach != null) {
        long last = Math.max(-1, Math.min(values[reach.last()], elements - 1));
        elements = Math.max(0, last + 1 - Math.max(0, values[reach.first()]));
      }
      for (int level = 1; level < array.dimensions(); level++) {
        elements *= call.inner(p, level);
      }
      bytes +=
          elements * array.type().bytes() * ((array.read() ? 1 : 0) + (array.written() ? 1 : 0));
    }
    return bytes;
  }

  /**
   * Says why the last general version before the one that runs was passed over, if there is one.
   */
  private @Nullable String failure(int chosen) {
    long spilled = kernel.versions().get(chosen).spillBytes(values);
    if (spilled > 0) {
      return "each work-item keeps up to "
          + spilled
          + " bytes of local arrays in the device's memory";
    }
    for (int position = chosen - 1; position >= 0; position--) {
      Version version = kernel.versions().get(position);
      if (version.walk().isGeneral()) {
        return explain(version.term());
      }
    }
    return null;
  }

  /** Goes down a conjunction that is 0, to a part that is 0 and that has a meaning of its own. */
  private String explain(int failed) {
    Term term = kernel.terms().get(failed);
    for (KernelSpec.Requirement each : kernel.requirements()) {
      if (each.term() == failed) {
        String subject =
            each.array() == null
                ? "the divisor"
                : each.array().isEmpty() ? "the index" : "the index of " + each.array();
        String doubt = each.array() == null ? " might be 0" : " might be outside the array";
        return subject + " at " + each.file() + ":" + each.line() + doubt + inputs(failed);
      }
    }
    if (failed == kernel.updates()) {
      return "its work-items might update the same elements" + inputs(failed);
    }
    return switch (term.operation()) {
      case MIN -> explain(values[term.a()] == 0 ? term.a() : term.b());
      case ALIGNED ->
          name(term.a())
              + " is a slice that does not start at a multiple of 16 bytes and 4 elements";
      case DISJOINT -> name(term.a()) + " and " + name(term.b()) + " share elements";
      default -> "an index might overflow" + inputs(failed);
    };
  }

  /** Lists the arguments that a term is made from. */
  private String inputs(int root) {
    BitSet needed = new BitSet();
    needed.set(root);
    Map<Integer, String> inputs = new TreeMap<>();
    for (int i = root; i >= 0; i = needed.previousSetBit(i - 1)) {
      Term term = kernel.terms().get(i);
      needed.or(term.operands());
      String what =
          switch (term.operation()) {
            case EXTENT -> "the extent of " + name(term.a());
            case SCALAR -> name(term.a());
            case FIELD -> "leaf " + term.b() + " of " + name(term.a());
            case LENGTH -> name(term.a()) + ".length";
            case INNER -> name(term.a()) + "[0]".repeat(term.b()) + ".length";
            case GROUPS -> "groupCount(" + term.a() + ")";
            default -> null;
          };
      if (what != null) {
        inputs.put(i, what + " = " + values[i]);
      }
    }
    return inputs.isEmpty() ? "" : ", with " + String.join(", ", inputs.values());
  }

  private String name(int parameter) {
    return kernel.parameters().get(parameter).name();
  }
}
