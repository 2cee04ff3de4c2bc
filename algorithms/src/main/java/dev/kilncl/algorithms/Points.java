package dev.kilncl.algorithms;

import dev.kilncl.kernel.DeviceCode;
import dev.kilncl.kernel.Double2;
import dev.kilncl.kernel.Float2;
import dev.kilncl.kernel.WorkItem;

/** An array of complex numbers, whose real and imaginary parts alternate. */
@DeviceCode
@SuppressWarnings("ArrayRecordComponent") // Never compared.
interface Points<C extends Complex<C>> {
  static Points<Complex.OfFloat> of(float[] parts) {
    return new OfFloats(parts);
  }

  static Points<Complex.OfDouble> of(double[] parts) {
    return new OfDoubles(parts);
  }

  int count();

  /** Gives zero beyond the array. */
  C get(int point);

  /** Does nothing there. */
  void set(int point, C value);

  /** Makes points of a work-item's own. */
  Points<C> own(int count);

  /** Makes so many bytes of points that a group shares. */
  Points<C> local(WorkItem w, int bytes);

  /** In floats. */
  record OfFloats(float[] parts) implements Points<Complex.OfFloat> {
    @Override
    public int count() {
      return parts.length / 2;
    }

    @Override
    public Complex.OfFloat get(int point) {
      int at = 2 * point;
      Float2 both = Spans.holds(at, parts.length - 1) ? Float2.load(parts, at) : Float2.all(0);
      return new Complex.OfFloat(both.x(), both.y());
    }

    @Override
    public void set(int point, Complex.OfFloat value) {
      int at = 2 * point;
      if (Spans.holds(at, parts.length - 1)) {
        new Float2(value.re(), value.im()).store(parts, at);
      }
    }

    @Override
    public Points<Complex.OfFloat> own(int count) {
      return new OfFloats(new float[2 * count]);
    }

    @Override
    public Points<Complex.OfFloat> local(WorkItem w, int bytes) {
      return new OfFloats(w.localFloats(bytes / Float.BYTES));
    }
  }

  /** In doubles. */
  record OfDoubles(double[] parts) implements Points<Complex.OfDouble> {
    @Override
    public int count() {
      return parts.length / 2;
    }

    @Override
    public Complex.OfDouble get(int point) {
      int at = 2 * point;
      Double2 both = Spans.holds(at, parts.length - 1) ? Double2.load(parts, at) : Double2.all(0);
      return new Complex.OfDouble(both.x(), both.y());
    }

    @Override
    public void set(int point, Complex.OfDouble value) {
      int at = 2 * point;
      if (Spans.holds(at, parts.length - 1)) {
        new Double2(value.re(), value.im()).store(parts, at);
      }
    }

    @Override
    public Points<Complex.OfDouble> own(int count) {
      return new OfDoubles(new double[2 * count]);
    }

    @Override
    public Points<Complex.OfDouble> local(WorkItem w, int bytes) {
      return new OfDoubles(w.localDoubles(bytes / Double.BYTES));
    }
  }
}
