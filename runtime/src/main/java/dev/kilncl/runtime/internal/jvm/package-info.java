/** The JVM device: runs the kernels' own Java methods on all cores. */
@NullMarked
package dev.kilncl.runtime.internal.jvm;

import org.jspecify.annotations.NullMarked;
