/** Sample kernels, and the {@link dev.kilncl.samples.Demo} that runs them. */
@NullMarked
package dev.kilncl.samples;

import org.jspecify.annotations.NullMarked;
