/** Enqueues what a plan says, and copies Java arrays and results. */
@NullMarked
package dev.kilncl.runtime.internal.opencl.launch;

import org.jspecify.annotations.NullMarked;
