package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.element.Nesting;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.fault.Fault;
import dev.kilncl.runtime.internal.fault.FaultLedger;
import dev.kilncl.runtime.internal.fault.Footprint;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.term.Term;
import dev.kilncl.runtime.internal.term.Terms;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The arguments of one launch, by parameter. */
public final class Call implements Terms.Inputs, RangeLocks.Claim {
  private static final int ALIGNED_BYTES = 16;
  private static final int ALIGNED_ELEMENTS = 4;
  private static final long[] NONE = {};

  /** Each extent, the bits of each scalar, and the length of each array. */
  public final long[] values;

  /** The device arrays, and after the parameters the element that gets a reduction's result. */
  public final @Nullable Span[] spans;

  public @Nullable Consumer<Outcome> outcomes;

  /** In a loop of a program: where a tracked device array's stores are to be marked. */
  public @Nullable Span @Nullable [] marks;

  private final Signature signature;

  /** What the launcher gave, and the hidden arguments. */
  private final Object[] arguments;

  /**
   * Made on first need, with a {@link HostArray}, a {@link Resident}, the {@link Nesting} of a
   * device array, or the bits of a record's leaves.
   */
  private @Nullable Object @Nullable [] details;

  /** A group kernel's work-items along each dimension. */
  private long[] grid = NONE;

  private boolean foldsOnDevice;
  private boolean hasJavaArrays;
  private boolean hasDeviceArrays;
  private boolean isJagged;

  /** Whether the launcher gave one. The copy of a static field does not count. */
  private boolean takesDeviceArrays;

  /** Takes over a launcher's arguments, each of which must then be set. */
  public Call(Signature signature, Object[] arguments) {
    this.signature = signature;
    this.arguments = arguments;
    values = new long[signature.count];
    spans = new Span[signature.count + 1];
  }

  public void setGrid(long[] items) {
    grid = items;
  }

  /** Sets a record or an enum that holds no null. */
  public void setObject(int parameter) {
    if (arguments[parameter] instanceof Enum) {
      values[parameter] = field(parameter, 0);
    }
  }

  public void setJavaArray(int parameter, HostArray host) {
    setLength(parameter, host.count(), host.nesting());
    setDetail(parameter, host);
    hasJavaArrays = true;
  }

  /** Sets a device array, and takes over one reference to its storage. */
  public void setDeviceArray(int parameter, Span span) {
    values[parameter] = span.length;
    spans[parameter] = span;
    hasDeviceArrays = true;
    takesDeviceArrays = true;
  }

  /** The same for the copy of a static field's array. */
  public void setMirror(int parameter, Span span) {
    values[parameter] = span.length;
    spans[parameter] = span;
    hasDeviceArrays = true;
  }

  /** Sets a column of a value that the caller holds a reference to. */
  public void setColumn(int parameter, Resident.Part part) {
    part.span().storage.retain();
    setDeviceArray(parameter, part.span());
    setLengths(parameter, part.span().length, part.nesting());
  }

  /** Sets an array of which the kernel needs only the lengths. */
  public void setLengths(int parameter, int count, Nesting nesting) {
    setLength(parameter, count, nesting);
    if (nesting.axes() > 1) {
      setDetail(parameter, nesting);
    }
  }

  /** Makes it a loop of a program, which takes the outcome of its launches without waiting. */
  public void reportTo(Consumer<Outcome> program) {
    outcomes = program;
    takesDeviceArrays = true;
  }

  private void setLength(int parameter, int count, Nesting nesting) {
    boolean isFlat = signature.flatArrays[parameter] != null;
    values[parameter] = isFlat ? count : nesting.longest(0);
    isJagged |= !isFlat && !nesting.isRectangular();
  }

  /** Sets a value whose columns are parameters of their own, and takes over one reference to it. */
  public void setResident(int parameter, Resident value) {
    setDetail(parameter, value);
    takesDeviceArrays = true;
  }

  /** Sets where a reduction's result goes. The caller holds a reference to it. */
  public void setTarget(Span element) {
    spans[values.length] = element;
    takesDeviceArrays = true;
  }

  /** Says that the device can store the result in the target, so that nobody need wait for it. */
  public void foldOnDevice() {
    foldsOnDevice = target() != null;
  }

  private void setDetail(int parameter, Object detail) {
    details = details == null ? new Object[values.length] : details;
    details[parameter] = detail;
  }

  private @Nullable Object detail(int parameter) {
    return details == null ? null : details[parameter];
  }

  public @Nullable Span target() {
    return spans[values.length];
  }

  public @Nullable Resident resident(int parameter) {
    return detail(parameter) instanceof Resident value ? value : null;
  }

  /** Returns null unless the parameter has a device array that stands for a nested one. */
  public @Nullable Nesting nesting(int parameter) {
    return detail(parameter) instanceof Nesting nesting ? nesting : null;
  }

  public @Nullable HostArray hostArray(int parameter) {
    return detail(parameter) instanceof HostArray host ? host : null;
  }

  public @Nullable Object javaArray(int parameter) {
    return detail(parameter) instanceof HostArray host ? host.array() : null;
  }

  /** Returns the first parameter that has the same Java array as this one. */
  public int firstUse(int parameter) {
    int first = 0;
    while (javaArray(first) != javaArray(parameter)) {
      first++;
    }
    return first;
  }

  /** Returns a scalar argument as the kernel's Java method takes it. */
  public Object boxed(int parameter) {
    return arguments[parameter];
  }

  /** Takes a second reference to each device array, for a launch that runs later. */
  public void retain() {
    for (int p = 0; p < values.length; p++) {
      Span span = spans[p];
      if (span != null) {
        span.storage.retain();
      } else if (detail(p) instanceof Resident value) {
        value.retain();
      }
    }
  }

  /** Gives up one reference to each device array. */
  public void release() {
    for (int p = 0; p < values.length; p++) {
      Span span = spans[p];
      if (span != null) {
        span.storage.release();
      } else if (details != null && details[p] instanceof Resident value) {
        value.release();
      }
    }
  }

  /** Refuses Java arrays whose copies could not stand in for them. All must have been set. */
  public void checkJavaArrays() {
    if (hasJavaArrays) {
      JavaArrayRules.check(this, signature.spec.parameters());
    }
  }

  public boolean hasDeviceArrays() {
    return hasDeviceArrays;
  }

  /**
   * Returns whether a nested array has rows of different lengths. Such a call cannot run, and terms
   * see the box around that array.
   */
  public boolean isJagged() {
    return isJagged;
  }

  /** Returns whether the caller waits for the launch, and so gets its fault at once. */
  public boolean waits() {
    return hasJavaArrays
        || !takesDeviceArrays
        || (signature.reduces && !foldsOnDevice)
        || signature.prints;
  }

  /**
   * Returns how many times the kernel's method is called.
   *
   * @throws ArithmeticException if a {@code long} cannot hold the number
   */
  public long size() {
    long[] extents = extentsByAxis();
    for (long extent : extents) {
      if (extent == 0) {
        return 0;
      }
    }
    long size = 1;
    for (long extent : extents) {
      size = Math.multiplyExact(size, extent);
    }
    return size;
  }

  /** Returns the extents in the order of the kernel's axes, or the work-items of its grid. */
  public long[] extentsByAxis() {
    if (grid.length > 0) {
      return grid;
    }
    long[] extents = new long[signature.indexCount];
    for (int axis = 0; axis < extents.length; axis++) {
      extents[axis] = values[signature.spec.axes().get(axis)];
    }
    return extents;
  }

  public Shape shape() {
    int[] shaping = signature.shaping;
    Term[] further = signature.furtherInputs;
    long[] numbers = new long[1 + shaping.length + further.length + grid.length];
    int at = 0;
    numbers[at++] = (takesDeviceArrays ? 1 : 0) | (isJagged ? 2 : 0);
    for (int p : shaping) {
      Span span = spans[p];
      // Tells a Java array, an aligned device array and any other apart by the range of the number:
      // no length is negative, or needs more than an int.
      numbers[at++] =
          span == null
              ? values[p]
              : span.offset == 0 || aligned(p) ? ~values[p] : ~values[p] << Integer.SIZE;
    }
    for (Term term : further) {
      numbers[at++] = Terms.ask(term, this);
    }
    for (long items : grid) {
      numbers[at++] = items;
    }
    return new Shape(numbers, aliases());
  }

  /**
   * Finds the arrays that the kernel writes and that overlap another that it uses. Returns three
   * numbers for each pair: the two parameters, and their {@link #shift}.
   */
  private long[] aliases() {
    long[] found = NONE;
    for (int first = 0; first < values.length; first++) {
      Span own = spans[first];
      for (int second = 0; signature.written[first] && second < values.length; second++) {
        Span other = spans[second];
        if (first != second
            && (own == null ? other == null : other != null && own.storage == other.storage)
            && signature.mayAlias(first, second)
            && !disjoint(first, second)) {
          found = Arrays.copyOf(found, found.length + 3);
          found[found.length - 3] = first;
          found[found.length - 2] = second;
          found[found.length - 1] = shift(first, second);
        }
      }
    }
    return found;
  }

  @Override
  public void addTo(RangeLocks.Request request) {
    for (int p = 0; p < spans.length; p++) {
      Span span = spans[p];
      if (span != null && (signature.writtenWithTarget[p] || signature.read[p])) {
        request.add(span, signature.writtenWithTarget[p]);
      }
    }
  }

  /** Describes a launch that the calling thread makes. */
  public Footprint footprint(WorkQueue queue, long position) {
    boolean[] written = foldsOnDevice && !waits() ? signature.writtenWithTarget : signature.written;
    return new Footprint(spans, signature.read, written, queue, position);
  }

  /** Throws, for a caller that waited, the fault of the launch or of what it read. */
  public void throwFaults(FaultLedger ledger, WorkQueue queue, @Nullable Fault own) {
    if (own != null || !ledger.isEmpty()) {
      ledger.throwIfMarked(footprint(queue, 0).reads(), own);
    }
  }

  @Override
  public long value(int parameter) {
    return values[parameter];
  }

  @Override
  public long field(int parameter, int leaf) {
    if (detail(parameter) instanceof long[] bits) {
      return bits[leaf];
    }
    ReferenceType type = (ReferenceType) signature.spec.parameters().get(parameter).type();
    setDetail(parameter, type.leafBits(boxed(parameter)));
    return field(parameter, leaf);
  }

  @Override
  public int groups(int dimension) {
    return (int) grid[dimension] / Objects.requireNonNull(signature.spec.group()).size(dimension);
  }

  @Override
  public int inner(int parameter, int level) {
    HostArray host = hostArray(parameter);
    return (host == null ? Objects.requireNonNull(nesting(parameter)) : host.nesting())
        .longest(level);
  }

  /** OpenCL aligns the start of every buffer for its widest vector type. */
  @Override
  public boolean aligned(int parameter) {
    Span span = spans[parameter];
    return span == null
        || (span.offset % ALIGNED_ELEMENTS == 0
            && span.offset * span.storage.elementBytes % ALIGNED_BYTES == 0);
  }

  @Override
  public boolean disjoint(int first, int second) {
    Span a = spans[first];
    Span b = spans[second];
    if (a != null && b != null) {
      return !a.overlaps(b);
    }
    HostArray host = hostArray(first);
    return host == null || host.array() != javaArray(second) || host.count() == 0;
  }

  @Override
  public long shift(int first, int second) {
    Span a = spans[first];
    Span b = spans[second];
    return a != null && b != null ? b.offset - a.offset : 0;
  }
}
