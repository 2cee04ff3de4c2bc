/** The backend for OpenCL devices, which opens and frees what the packages below it use. */
@NullMarked
package dev.kilncl.runtime.internal.opencl;

import org.jspecify.annotations.NullMarked;
