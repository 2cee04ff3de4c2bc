package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.descriptor.Group;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.term.Dependences;
import dev.kilncl.runtime.internal.term.Memo;
import dev.kilncl.runtime.internal.term.Race;
import dev.kilncl.runtime.internal.term.RaceSearch;
import dev.kilncl.runtime.internal.term.Shape;
import dev.kilncl.runtime.internal.term.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses, on every device, a launch of one kernel whose arguments make a race. */
public final class RaceCheck {
  private final KernelSpec kernel;
  private final String name;
  private final int[] apart;
  private final Terms tests;
  private final Terms all;
  private volatile RaceSearch.@Nullable Prepared search;

  /** The terms and aliases of launches in which the search found nothing. */
  private final Memo<Shape, Boolean> cleared;

  public RaceCheck(KernelSpec kernel, String name, Terms tests) {
    this.kernel = kernel;
    this.name = name;
    Dependences dependences = kernel.dependences();
    apart = new int[dependences == null ? 0 : dependences.apart().size()];
    int count = 0;
    for (int test : dependences == null ? List.<Integer>of() : dependences.apart().values()) {
      apart[count++] = test;
    }
    this.tests = tests;
    cleared = new Memo<>(kernel.terms().size());
    all = new Terms(kernel.terms());
  }

  /** Takes a launch that is not empty. */
  public void check(Call call, long[] aliases) {
    Dependences dependences = kernel.dependences();
    if (dependences == null) {
      return;
    }

    if (aliases.length == 0 && isApart(call)) {
      return;
    }
    long[] values = all.evaluate(call);
    Shape shape = new Shape(values, aliases);
    if (cleared.get(shape) != null) {
      return;
    }
    RaceSearch.Prepared prepared = search;
    if (prepared == null) {
      prepared = new RaceSearch.Prepared(kernel.terms(), dependences);
      search = prepared;
    }
    Race race = prepared.find(values, call);
    if (race != null) {
      throw new IllegalArgumentException(describe(race));
    }
    cleared.put(shape, true);
  }

  private boolean isApart(Call call) {
    long[] values = call.evaluate(tests);
    for (int test : apart) {
      if (values[test] == 0) {
        return false;
      }
    }
    return true;
  }

  private String describe(Race race) {
    String first = kernel.parameters().get(race.first().access().parameter()).name();
    String second = kernel.parameters().get(race.second().access().parameter()).name();
    boolean isOne = race.first().access().parameter() == race.second().access().parameter();
    Group group = kernel.group();
    return (isOne ? "" : first + " and " + second + " share elements. ")
        + race.describe(first, second, group == null ? List.of() : group.sizes())
        + ". "
        + (isOne ? "Check the extents and the scalars" : "Pass a copy for one of them")
        + ", or allow it with @SuppressWarnings(\"kiln:race\") on the kernel (in "
        + name
        + ")";
  }
}
