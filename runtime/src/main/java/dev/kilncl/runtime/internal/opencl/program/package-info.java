/** Built programs, and the kernel objects of their entry points. */
@NullMarked
package dev.kilncl.runtime.internal.opencl.program;

import org.jspecify.annotations.NullMarked;
