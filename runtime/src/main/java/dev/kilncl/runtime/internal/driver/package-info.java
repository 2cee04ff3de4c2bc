/** The only package that calls native code: OpenCL through JOCL, and libc through JNA. */
@NullMarked
package dev.kilncl.runtime.internal.driver;

import org.jspecify.annotations.NullMarked;
