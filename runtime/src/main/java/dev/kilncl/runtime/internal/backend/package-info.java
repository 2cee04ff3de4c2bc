/** What the OpenCL and JVM devices share: a context's life, a launch's arguments, the fold. */
@NullMarked
package dev.kilncl.runtime.internal.backend;

import org.jspecify.annotations.NullMarked;
