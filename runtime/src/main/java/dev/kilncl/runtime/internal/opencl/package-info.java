/** OpenCL devices: programs, transfers, the shape of a launch, and its fault records. */
@NullMarked
package dev.kilncl.runtime.internal.opencl;

import org.jspecify.annotations.NullMarked;
