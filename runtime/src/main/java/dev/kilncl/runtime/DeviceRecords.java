package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.element.RecordType;
import dev.kilncl.runtime.internal.memory.Span;
import java.util.Arrays;
import java.util.Objects;

/**
 * An array of records in a device's memory. {@link DeviceArray} has the rules.
 *
 * <p>It holds values, never nulls: a null element or component is a {@link NullPointerException}. A
 * refused transfer changes neither array.
 *
 * <p>A record that comes back from an OpenCL device has exactly the device's values. Kiln tries the
 * canonical constructor first, unless the array already holds such a record. If that changes or
 * rejects them, Kiln sets the fields through JNI, which is slower. Only an element of all zeros
 * that the constructor rejects is a {@link KilnException}, so write such elements before reading
 * them. The JVM device refuses to launch a kernel that reads such an array while it has unwritten
 * elements.
 *
 * <p>A named module need not open the record's package, if a launcher of that module has been bound
 * to a context, and so lends its access. Failing that, Kiln uses the accessors of a public and
 * exported record, and refuses one that does not equal the copy made from them. Otherwise a {@link
 * KilnException} gives the {@code opens} line to add.
 *
 * @param <R> a record whose components are primitives, enums and such records
 */
public final class DeviceRecords<R extends Record> extends DeviceArray {
  private final RecordType type;

  DeviceRecords(Home home, Span span, RecordType type) {
    super(home, span);
    this.type = type;
  }

  /** Returns a copy of the elements. */
  public R[] download() {
    R[] values = newArray(length());
    readAll(values);
    return values;
  }

  /** Copies the elements into an array of the same length. */
  public void download(R[] into) {
    R[] values = Objects.requireNonNull(into, "into").clone();
    readAll(values);
    System.arraycopy(values, 0, into, 0, values.length);
  }

  /** Copies {@code count} elements from {@code start} on into an array, from {@code offset} on. */
  public void download(int start, R[] into, int offset, int count) {
    R[] values = part(into, "into", offset, count);
    readRange(start, values, 0, count);
    System.arraycopy(values, 0, into, offset, count);
  }

  /** Replaces the elements with those of an array of the same length. */
  public void upload(R[] from) {
    type.requireNoNulls(Objects.requireNonNull(from, "from"), "from");
    writeAll(from);
  }

  /**
   * Replaces {@code count} elements from {@code start} on with an array's from {@code offset} on.
   */
  public void upload(int start, R[] from, int offset, int count) {
    R[] values = part(from, "from", offset, count);
    for (int i = 0; i < count; i++) {
      String path = type.nullPath(values[i]);
      if (path != null) {
        throw new NullPointerException("from[" + (offset + i) + "]" + path + " is null");
      }
    }
    writeRange(start, values, 0, count);
  }

  /** Sets every element to a value. */
  public void fill(R value) {
    fillAll(one(value));
  }

  /** Copies the elements of an array of the same context and length, which may overlap this one. */
  public void copyFrom(DeviceRecords<R> source) {
    copyAll(source);
  }

  /** Reads one element, at the cost of a round trip to the device. */
  public R get(int index) {
    R[] value = newArray(1);
    readOne(index, value);
    return value[0];
  }

  /** Writes one element, at the cost of a round trip to the device. */
  public void set(int index, R value) {
    writeOne(index, one(value));
  }

  @Override
  public DeviceRecords<R> slice(int from, int to) {
    return new DeviceRecords<>(home, share(from, to), type);
  }

  @Override
  public DeviceRecords<R> retain() {
    return new DeviceRecords<>(home.unscoped(), share(0, length()), type);
  }

  /** Returns a new handle that sees the same elements as rows, as {@link DeviceValue} describes. */
  public DeviceValue<R[][]> reshape(int rows, int columns) {
    return view(rows, columns);
  }

  /** Like {@link #reshape(int, int)}, for three axes. */
  public DeviceValue<R[][][]> reshape(int planes, int rows, int columns) {
    return view(planes, rows, columns);
  }

  private R[] one(R value) {
    String path = type.nullPath(value);
    if (path != null) {
      throw new NullPointerException("value" + path + " is null");
    }
    R[] one = newArray(1);
    one[0] = value;
    return one;
  }

  private R[] part(R[] array, String name, int offset, int count) {
    Objects.checkFromIndexSize(offset, count, Objects.requireNonNull(array, name).length);
    return Arrays.copyOfRange(array, offset, offset + count);
  }

  @SuppressWarnings("unchecked") // The array's component type is R.
  private R[] newArray(int length) {
    return (R[]) type.newArray(length);
  }
}
