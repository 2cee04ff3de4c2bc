/** Runs random kernels on an OpenCL device and on the JVM, and reports where they differ. */
@NullMarked
package dev.kilncl.fuzz;

import org.jspecify.annotations.NullMarked;
