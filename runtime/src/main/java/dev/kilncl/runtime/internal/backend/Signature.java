package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.term.Operation;
import dev.kilncl.runtime.internal.term.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's parameters as tables. A process's first launches run interpreted, where a call to an
 * accessor costs as much as ten reads of a field.
 */
public final class Signature {
  public final KernelSpec spec;
  public final int count;
  public final int declaredCount;

  /** By parameter: the type of a flat array's elements, and else null. */
  public final @Nullable ValueType[] flatArrays;

  /** By parameter: the type of an extent or a primitive, and else null. */
  public final @Nullable ElementType[] primitives;

  public final boolean[] read;
  public final boolean[] written;

  /** With one more at the end, for the element that gets a reduction's result. */
  final boolean[] writtenWithTarget;

  public final int indexCount;
  final boolean prints;

  /** Whether the caller gets a result. */
  public final boolean reduces;

  /** The extents and arrays, and the scalars that terms ask about. */
  final int[] shaping;

  /** The terms that ask for what neither those nor the {@link Call#aliases} tell. */
  final Term[] furtherInputs;

  /**
   * Whether its shapes leave out scalars that only say what it writes, such as a frame's number.
   */
  public final boolean omitsEffects;

  public Signature(KernelSpec spec) {
    this.spec = spec;
    count = spec.parameters().size();
    declaredCount = spec.declaredCount();
    indexCount = spec.indexCount();
    prints = spec.prints();
    reduces = spec.reduce() != null && spec.reduce().cells().isEmpty();
    flatArrays = new ValueType[count];
    primitives = new ElementType[count];
    read = new boolean[count];
    written = new boolean[count];
    BitSet asked = new BitSet();
    for (int p = 0; p < count; p++) {
      Parameter parameter = spec.parameters().get(p);
      Parameter.Kind kind = parameter.kind();
      read[p] = parameter.read();
      written[p] = parameter.written();
      flatArrays[p] = parameter.dimensions() == 1 ? parameter.type() : null;
      if ((kind == Parameter.Kind.INDEX || kind == Parameter.Kind.SCALAR)
          && parameter.type() instanceof ElementType type) {
        primitives[p] = type;
      }
      asked.set(p, kind == Parameter.Kind.INDEX || kind == Parameter.Kind.ARRAY);
    }
    writtenWithTarget = Arrays.copyOf(written, count + 1);
    writtenWithTarget[count] = true;
    List<Term> further = new ArrayList<>();
    boolean omits = false;
    for (int i = 0; i < spec.terms().size(); i++) {
      Term term = spec.terms().get(i);
      Operation operation = term.operation();
      if ((operation == Operation.SCALAR || operation == Operation.FIELD)
          && spec.effectTerms().contains(i)) {
        omits = true;
      } else if (operation == Operation.SCALAR) {
        asked.set(term.a());
      } else if (operation.isInput() && !isImplied(term)) {
        further.add(term);
      }
    }
    omitsEffects = omits;
    furtherInputs = further.toArray(new Term[0]);
    shaping = new int[asked.cardinality()];
    for (int i = 0; i < shaping.length; i++) {
      shaping[i] = asked.nextSetBit(i == 0 ? 0 : shaping[i - 1] + 1);
    }
  }

  /** Whether every shape has the answer to an input. */
  private boolean isImplied(Term input) {
    Operation operation = input.operation();
    return operation == Operation.EXTENT
        || operation == Operation.LENGTH
        || operation == Operation.GROUPS
        || operation == Operation.ALIGNED
        || (operation == Operation.DISJOINT
            && (mayAlias(input.a(), input.b()) || mayAlias(input.b(), input.a())));
  }

  /**
   * Returns whether it matters if the first array, as the one that is written, meets the second.
   */
  boolean mayAlias(int first, int second) {
    return first != second && written[first] && (read[second] || written[second]);
  }
}
