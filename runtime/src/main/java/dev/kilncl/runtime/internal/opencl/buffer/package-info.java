/** Device buffers, and the pool that reuses them. */
@NullMarked
package dev.kilncl.runtime.internal.opencl.buffer;

import org.jspecify.annotations.NullMarked;
