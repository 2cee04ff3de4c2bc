/** What a kernel is written with. Start at {@link dev.kilncl.kernel.Kernel}. */
@NullMarked
package dev.kilncl.kernel;

import org.jspecify.annotations.NullMarked;
