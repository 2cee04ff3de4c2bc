package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.element.Nesting;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.fault.Fault;
import dev.kilncl.runtime.internal.fault.FaultLedger;
import dev.kilncl.runtime.internal.fault.Footprint;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.term.Terms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The arguments of one launch, by parameter. */
public final class Call implements Terms.Inputs {
  private static final int ALIGNED_BYTES = 16;
  private static final int ALIGNED_ELEMENTS = 4;

  private static final long[][] NO_LEAVES = {};
  private static final long[] NONE = {};

  private static final Nesting[] FLAT = {};

  private final KernelSpec kernel;
  private final long[] values;

  /** What the launcher gave, with a {@link HostArray} or a span for each array once it is set. */
  private final Object[] arguments;

  /** The bits of the leaves of each record or enum, once they are needed. */
  private long[] @Nullable [] leaves = NO_LEAVES;

  private @Nullable Nesting[] nestings = FLAT;

  /** A group kernel's work-items along each dimension. */
  private long @Nullable [] grid;

  private @Nullable Terms evaluated;
  private long[] termValues = NONE;

  /** The element that is to get a reduction's result. */
  private @Nullable Span target;

  private boolean foldsOnDevice;
  private boolean hasJavaArrays;
  private boolean hasDeviceArrays;

  /** Whether the launcher gave one. The copy of a static field does not count. */
  private boolean takesDeviceArrays;

  /** Takes over a launcher's arguments, each of which must then be set. */
  public Call(KernelSpec kernel, Object[] arguments) {
    this.kernel = kernel;
    values = new long[kernel.parameters().size()];
    this.arguments = arguments;
  }

  /** Sets an extent, or a scalar's bits. */
  public void setValue(int parameter, long value) {
    values[parameter] = value;
  }

  public void setGrid(long[] items) {
    grid = items;
  }

  /** Sets a record or an enum that holds no null. */
  public void setObject(int parameter) {
    if (leaves.length == 0) {
      leaves = new long[values.length][];
    }
    if (arguments[parameter] instanceof Enum) {
      values[parameter] = field(parameter, 0);
    }
  }

  /** A nested array is rectangular, unless the parameter is flat. */
  public void setJavaArray(int parameter, HostArray host) {
    boolean isFlat = kernel.parameters().get(parameter).dimensions() == 1;
    values[parameter] = isFlat ? host.count() : host.nesting().length(0, 0);
    arguments[parameter] = host;
    hasJavaArrays = true;
  }

  /** Sets a device array, and takes over one reference to its storage. */
  public void setDeviceArray(int parameter, Span span) {
    setMirror(parameter, span);
    takesDeviceArrays = true;
  }

  /** The same for the copy of a static field's array. */
  public void setMirror(int parameter, Span span) {
    values[parameter] = span.length();
    arguments[parameter] = span;
    hasDeviceArrays = true;
  }

  /** Sets a column of a value that the caller holds a reference to. */
  public void setColumn(int parameter, Resident.Part part) {
    part.span().storage().retain();
    setDeviceArray(parameter, part.span());
    if (kernel.parameters().get(parameter).dimensions() > 1) {
      values[parameter] = part.nesting().length(0, 0);
    }
    if (part.nesting().axes() > 1) {
      nestings = nestings.length == 0 ? new Nesting[values.length] : nestings;
      nestings[parameter] = part.nesting();
    }
  }

  /** Sets a value whose columns are parameters of their own, and takes over one reference to it. */
  public void setResident(int parameter, Resident value) {
    arguments[parameter] = value;
    takesDeviceArrays = true;
  }

  public @Nullable Resident resident(int parameter) {
    return arguments[parameter] instanceof Resident value ? value : null;
  }

  /** Returns null unless the parameter has a device array that stands for a nested one. */
  public @Nullable Nesting nesting(int parameter) {
    return nestings.length == 0 ? null : nestings[parameter];
  }

  /** Sets where a reduction's result goes. The caller holds a reference to it. */
  public void setTarget(Span element) {
    target = element;
    takesDeviceArrays = true;
  }

  public @Nullable Span target() {
    return target;
  }

  /** Says that the device can store the result in the target, so that nobody need wait for it. */
  public void foldOnDevice() {
    foldsOnDevice = target != null;
  }

  /** Takes a second reference to each device array, for a launch that runs later. */
  public void retain() {
    for (Object array : arguments) {
      if (array instanceof Span span) {
        span.storage().retain();
      } else if (array instanceof Resident value) {
        value.tryRetain();
      }
    }
  }

  /** Gives up one reference to each device array. */
  public void release() {
    for (Object array : arguments) {
      if (array instanceof Span span) {
        span.storage().release();
      } else if (array instanceof Resident value) {
        value.release(false);
      }
    }
  }

  public @Nullable Object javaArray(int parameter) {
    return arguments[parameter] instanceof HostArray host ? host.array() : null;
  }

  public @Nullable HostArray hostArray(int parameter) {
    return arguments[parameter] instanceof HostArray host ? host : null;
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

  /** Refuses Java arrays whose copies could not stand in for them. All must have been set. */
  public void checkJavaArrays() {
    if (hasJavaArrays) {
      JavaArrayRules.check(this, kernel.parameters());
    }
  }

  public @Nullable Span deviceArray(int parameter) {
    return arguments[parameter] instanceof Span span ? span : null;
  }

  public boolean hasJavaArrays() {
    return hasJavaArrays;
  }

  public boolean hasDeviceArrays() {
    return hasDeviceArrays;
  }

  /** Returns whether the caller waits for the launch, and so gets its fault at once. */
  public boolean waits() {
    return hasJavaArrays
        || !takesDeviceArrays
        || (kernel.reduce() != null && !foldsOnDevice)
        || kernel.prints();
  }

  /**
   * Returns how many times the kernel's method is called.
   *
   * @throws ArithmeticException if a {@code long} cannot hold the number
   */
  public long size() {
    long[] extents = grid == null ? values : grid;
    int count = grid == null ? kernel.indexCount() : grid.length;
    for (int i = 0; i < count; i++) {
      if (extents[i] == 0) {
        return 0;
      }
    }
    long size = 1;
    for (int i = 0; i < count; i++) {
      size = Math.multiplyExact(size, extents[i]);
    }
    return size;
  }

  /** Returns the extents in the order of the kernel's axes, or the work-items of its grid. */
  public long[] extentsByAxis() {
    if (grid != null) {
      return grid;
    }
    long[] extents = new long[kernel.indexCount()];
    for (int axis = 0; axis < extents.length; axis++) {
      extents[axis] = values[kernel.axes().get(axis)];
    }
    return extents;
  }

  /** Waits until the device arrays are this launch's to use. */
  public void lockDeviceArrays(Backend backend, RangeLocks.Request request) {
    for (int i = 0; i < arguments.length; i++) {
      Parameter parameter = kernel.parameters().get(i);
      if (arguments[i] instanceof Span span && (parameter.read() || parameter.written())) {
        backend.add(request, span, parameter.written());
      }
    }
    if (target != null) {
      backend.add(request, target, true);
    }
    request.lock();
  }

  /** Describes a launch that the calling thread makes. */
  public Footprint footprint(WorkQueue queue, long position) {
    List<Span> reads = new ArrayList<>();
    List<Span> writes = new ArrayList<>();
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Span span) {
        Parameter parameter = kernel.parameters().get(i);
        if (parameter.read()) {
          reads.add(span);
        }
        if (parameter.written()) {
          writes.add(span);
        }
      }
    }
    if (target != null && !waits()) {
      writes.add(target);
    }
    return new Footprint(reads, writes, Thread.currentThread(), queue, position);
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
    long[] bits = leaves[parameter];
    if (bits == null) {
      bits = ((ReferenceType) kernel.parameters().get(parameter).type()).leafBits(boxed(parameter));
      leaves[parameter] = bits;
    }
    return bits[leaf];
  }

  @Override
  public int groups(int dimension) {
    return (int) Objects.requireNonNull(grid)[dimension]
        / Objects.requireNonNull(kernel.group()).size(dimension);
  }

  @Override
  public int inner(int parameter, int level) {
    HostArray host = hostArray(parameter);
    return (host == null ? Objects.requireNonNull(nesting(parameter)) : host.nesting())
        .length(level, 0);
  }

  /** OpenCL aligns the start of every buffer for its widest vector type. */
  @Override
  public boolean aligned(int parameter) {
    return !(arguments[parameter] instanceof Span span)
        || (span.offset() % ALIGNED_ELEMENTS == 0
            && (long) span.offset() * span.storage().type().bytes() % ALIGNED_BYTES == 0);
  }

  @Override
  public boolean disjoint(int first, int second) {
    if (arguments[first] instanceof Span a && arguments[second] instanceof Span b) {
      return !a.overlaps(b);
    }
    return !(arguments[first] instanceof HostArray host)
        || host.array() != javaArray(second)
        || host.count() == 0;
  }

  @Override
  public long shift(int first, int second) {
    return arguments[first] instanceof Span a && arguments[second] instanceof Span b
        ? b.offset() - a.offset()
        : 0;
  }

  /**
   * Finds the arrays that the kernel writes and that overlap another that it uses. Returns three
   * numbers for each pair: the two parameters, and their {@link #shift}.
   */
  public long[] aliases() {
    List<Parameter> parameters = kernel.parameters();
    long[] found = NONE;
    for (int first = 0; first < arguments.length; first++) {
      for (int second = 0; parameters.get(first).written() && second < arguments.length; second++) {
        Parameter other = parameters.get(second);
        if (first != second && (other.read() || other.written()) && !disjoint(first, second)) {
          found = Arrays.copyOf(found, found.length + 3);
          found[found.length - 3] = first;
          found[found.length - 2] = second;
          found[found.length - 1] = shift(first, second);
        }
      }
    }
    return found;
  }

  /** Returns the values of some of the kernel's terms. Asking again costs nothing. */
  public long[] evaluate(Terms terms) {
    if (evaluated != terms) {
      termValues = terms.evaluate(this);
      evaluated = terms;
    }
    return termValues;
  }
}
