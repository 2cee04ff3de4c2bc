package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.term.Dependences;
import dev.kilncl.runtime.internal.term.Term;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One kernel of a descriptor.
 *
 * @param loops where the loops of a program are that it runs, or empty
 * @param parameters those of the Java method, and then the hidden ones
 * @param group null for an index kernel
 * @param axes the index parameters in the order of OpenCL's dimensions
 * @param hint what suits the kernel, if the usual groups are not best
 * @param isLarge whether its registers may bound how many work-items a GPU holds at once
 * @param reduce how results are folded, or null if the kernel returns nothing
 * @param finish the entry that folds the partial results of the reduction, if there is one
 * @param privateBytes the size of a work-item's local arrays
 * @param prints whether any version prints
 * @param restricts whether a version takes its arrays not to overlap, although its test lets them
 * @param doubles the file and the line where a kernel of floats computes in doubles, if it does
 * @param steps the term for about how many rounds of loops an index runs, or -1 if there are no
 *     schedules to time
 * @param updates the term that is 0 where work-items may update one element, or -1 if they never do
 * @param effectTerms the terms that serve only to compare what two work-items write
 */
public record KernelSpec(
    String signature,
    int program,
    String file,
    int line,
    String loops,
    List<Parameter> parameters,
    HostInput host,
    @Nullable Reduce reduce,
    @Nullable String finish,
    int privateBytes,
    boolean prints,
    boolean restricts,
    List<Copy> copies,
    List<Copy> needs,
    @Nullable Group group,
    List<Integer> axes,
    @Nullable Hint hint,
    boolean isLarge,
    List<Term> terms,
    List<Reach> reaches,
    List<Cover> covers,
    List<Requirement> requirements,
    @Nullable String doubles,
    int steps,
    int updates,
    @Nullable Dependences dependences,
    Set<Integer> effectTerms,
    List<Version> versions) {

  /**
   * The fold of a kernel's results, and their type. Without an operation, the user's folds.
   *
   * @param bytes those of a partial result
   * @param cells for a program's loop, the parameters that get its results on the device
   */
  public record Reduce(
      @Nullable Reduction operation, ValueType type, int bytes, List<Integer> cells) {
    public Reduce(@Nullable Reduction operation, ValueType type) {
      this(operation, type, type.bytes(), List.of());
    }
  }

  /** As {@code docs/formats.md} describes. */
  public enum Hint {
    SHARES,
    PATCHES,
    GATHERS
  }

  /** A member of another class that the kernel was made from, and the fingerprint that it had. */
  public record Copy(String className, String member, String hash) {}

  /** The terms for the first and the last index at which a launch can use an array parameter. */
  public record Reach(int parameter, int first, int last) {}

  /** When the term is 1, a launch that does not fault writes all of an array that it reaches. */
  public record Cover(int parameter, int term) {}

  /**
   * A part of a version's test, and the check that it stands for.
   *
   * @param array the name of what is indexed, which may be empty, or null for a divisor
   */
  public record Requirement(int term, @Nullable String array, String file, int line) {}

  public String name() {
    return signature.substring(0, signature.indexOf('('));
  }

  /** Returns how many parameters the Java method has. */
  public int declaredCount() {
    return parameters.size() - host.hidden().size();
  }

  /** Returns where a parameter after those comes from. */
  public HostInput.Hidden hidden(int parameter) {
    return host.hidden().get(parameter - declaredCount());
  }

  /** Returns how many index parameters there are. They come first. */
  public int indexCount() {
    return axes.size();
  }

  /** Returns the position of the version to launch, given the values of the terms. */
  public int chooseVersion(long[] termValues) {
    return chooseVersion(termValues, 0);
  }

  /** The same, among the versions from a position on. */
  public int chooseVersion(long[] termValues, int from) {
    int last = versions.size() - 1;
    for (int i = from; i < last; i++) {
      if (termValues[versions.get(i).term()] == 1) {
        return i;
      }
    }
    return last;
  }

  /** Returns null if a launch may use any element of the array. */
  public @Nullable Reach reach(int parameter) {
    for (Reach reach : reaches) {
      if (reach.parameter() == parameter) {
        return reach;
      }
    }
    return null;
  }

  /** Returns whether a launch overwrites all that it reaches, given the values of the terms. */
  public boolean overwrites(int parameter, long[] termValues) {
    for (Cover cover : covers) {
      if (cover.parameter() == parameter && termValues[cover.term()] == 1) {
        return true;
      }
    }
    return false;
  }
}
