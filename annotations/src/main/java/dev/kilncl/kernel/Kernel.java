package dev.kilncl.kernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method to be compiled for devices. For a class {@code Foo} with kernels, javac
 * generates {@code FooLauncher}, whose methods call a kernel once for each combination of its
 * {@link Index} parameters, concurrently.
 *
 * <pre><code>
 * &#64;Kernel
 * static void saxpy(&#64;Index int i, float a, float[] x, float[] y) {
 *   y[i] = a * x[i] + y[i];
 * }
 * </code></pre>
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Kernel {
  /**
   * Makes this a group kernel, with groups of so many work-items in each of up to three dimensions.
   * It takes a {@link WorkItem} in place of indices, returns nothing, and is launched over a grid.
   */
  int[] group() default {};

  /** How the launcher folds the values that the kernel returns. */
  Reduction reduce() default Reduction.NONE;

  /**
   * Folds the values that the kernel returns with the static method {@code T name(T, T)} of the
   * same class, in place of {@link #reduce}. It must be associative and commutative. A launch over
   * no indices throws {@link java.util.NoSuchElementException}.
   */
  String combine() default "";

  /**
   * Lets the device fuse, reorder and approximate floating-point operations. Results may then
   * differ from Java's, above all for NaN, infinities, signed zeros and subnormal numbers.
   */
  boolean fastMath() default false;

  /**
   * Whether array indices are checked. Without checks, a bad index on an OpenCL device corrupts
   * memory and can end the process.
   */
  boolean checked() default true;

  /**
   * How deep recursive calls may nest on an OpenCL device, past which they throw {@link
   * StackOverflowError}. A call whose result is returned at once does not count.
   */
  int depth() default 64;
}
