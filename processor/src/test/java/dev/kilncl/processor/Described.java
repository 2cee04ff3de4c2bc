package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.internal.descriptor.DescriptorParser;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.UserClasses;
import dev.kilncl.runtime.internal.descriptor.Version;
import dev.kilncl.runtime.internal.term.RaceSearch;
import dev.kilncl.runtime.internal.term.Terms;
import java.util.List;

/** A kernel as the runtime sees it: through its own parser, and its own evaluation of terms. */
record Described(KernelSpec spec) {
  /** Compiles a class that has these members, of which the first kernel is described. */
  static Described kernel(String members) {
    String text = Snippets.resource(Snippets.compile("class K { " + members + " }"), "K.kiln");
    UserClasses classes = new UserClasses("demo.K", Described.class.getClassLoader());
    return new Described(DescriptorParser.parse("K.kiln", text, classes).kernels().get(0));
  }

  /** A launch on separate, aligned arrays, given each parameter's extent, value or length. */
  Launch launch(long... values) {
    assertThat(values).hasLength(spec.parameters().size());
    return new Launch(spec, values, true, true);
  }

  /** The names of the indices, fastest first. */
  List<String> axes() {
    return spec.axes().stream().map(axis -> spec.parameters().get(axis).name()).toList();
  }

  record Launch(KernelSpec spec, long[] values, boolean isAligned, boolean isDisjoint)
      implements Terms.Inputs {
    Launch misaligned() {
      return new Launch(spec, values, false, isDisjoint);
    }

    Launch overlapping() {
      return new Launch(spec, values, isAligned, false);
    }

    Version version() {
      return spec.versions().get(spec.chooseVersion(Terms.evaluate(spec.terms(), this)));
    }

    /** Whether the runtime's search finds a race. */
    boolean races() {
      return spec.dependences() != null
          && new RaceSearch.Prepared(spec.terms(), spec.dependences())
                  .in(Terms.evaluate(spec.terms(), this), this)
                  .find()
              != null;
    }

    /** Whether the kernel's updates are atomic in this launch. */
    boolean sharesElements() {
      return spec.updates() >= 0 && Terms.evaluate(spec.terms(), this)[spec.updates()] == 0;
    }

    boolean isCheckFree() {
      return !version().canFault();
    }

    /** Returns the first and the last index at which the launch can use an array, or "all". */
    String reach(int parameter) {
      KernelSpec.Reach reach = spec.reach(parameter);
      long[] terms = Terms.evaluate(spec.terms(), this);
      return reach == null ? "all" : terms[reach.first()] + ".." + terms[reach.last()];
    }

    boolean covers(int parameter) {
      return spec.overwrites(parameter, Terms.evaluate(spec.terms(), this));
    }

    @Override
    public long value(int parameter) {
      return values[parameter];
    }

    /** A grid's value is its number of groups along every dimension. */
    @Override
    public int groups(int dimension) {
      return dimension < spec.group().sizes().size() ? (int) values[0] : 1;
    }

    @Override
    public long field(int parameter, int leaf) {
      throw new AssertionError("these launches take no records");
    }

    @Override
    public int inner(int parameter, int level) {
      throw new AssertionError("these launches take no nested arrays");
    }

    @Override
    public boolean aligned(int parameter) {
      return isAligned;
    }

    @Override
    public boolean disjoint(int first, int second) {
      return isDisjoint;
    }

    @Override
    public long shift(int first, int second) {
      return 0;
    }
  }
}
