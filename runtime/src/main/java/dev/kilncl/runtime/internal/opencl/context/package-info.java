/** The parts of one context, and the device arrays that it holds. */
@NullMarked
package dev.kilncl.runtime.internal.opencl.context;

import org.jspecify.annotations.NullMarked;
