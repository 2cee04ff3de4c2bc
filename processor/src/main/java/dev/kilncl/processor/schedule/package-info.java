/** Adds a kernel's further versions, of which the runtime chooses one for a launch. */
@NullMarked
package dev.kilncl.processor.schedule;

import org.jspecify.annotations.NullMarked;
