/** Decides how a launch runs: its version, schedule and grid. Nothing here enqueues a command. */
@NullMarked
package dev.kilncl.runtime.internal.opencl.plan;

import org.jspecify.annotations.NullMarked;
