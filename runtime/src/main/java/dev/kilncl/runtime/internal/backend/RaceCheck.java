package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.descriptor.Group;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.term.Dependences;
import dev.kilncl.runtime.internal.term.Race;
import dev.kilncl.runtime.internal.term.RaceSearch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses, on every device, a launch of one kernel whose arguments make a race. */
public final class RaceCheck {
  private final KernelSpec kernel;
  private final String name;
  private volatile RaceSearch.@Nullable Prepared search;

  public RaceCheck(KernelSpec kernel, String name) {
    this.kernel = kernel;
    this.name = name;
  }

  /**
   * Takes a launch that is not empty. Returns whether it is only what is written that clears it.
   */
  public boolean check(Call call, Shape shape, long[] terms) {
    Dependences dependences = kernel.dependences();
    if (dependences == null) {
      return false;
    }
    boolean isApart = shape.aliases.length == 0;
    for (int test : dependences.apart().values()) {
      isApart &= terms[test] != 0;
    }
    if (isApart) {
      return false;
    }
    RaceSearch.Prepared prepared = search;
    if (prepared == null) {
      prepared = new RaceSearch.Prepared(kernel.terms(), dependences);
      search = prepared;
    }
    RaceSearch launch = prepared.in(terms, call);
    Race race = launch.find();
    if (race != null) {
      throw new IllegalArgumentException(describe(race, call));
    }
    return launch.hasComparedEffects();
  }

  private String describe(Race race, Call call) {
    Parameter first = kernel.parameters().get(race.first().access().parameter());
    Parameter second = kernel.parameters().get(race.second().access().parameter());
    boolean isOne = race.first().access().parameter() == race.second().access().parameter();
    Group group = kernel.group();
    String element = race.describeElement(first.name(), first.dimensions(), call);
    return (isOne ? "" : first.name() + " and " + second.name() + " share elements. ")
        + race.describe(element, second.name(), group == null ? List.of() : group.sizes())
        + ". "
        + (isOne ? "Check the extents and the scalars" : "Pass a copy for one of them")
        + ", or allow it with @SuppressWarnings(\"kiln:race\") on the kernel (in "
        + name
        + ")";
  }
}
