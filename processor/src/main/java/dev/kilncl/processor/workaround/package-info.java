/** Passes that hide from drivers' compilers what those would get wrong, or take too long over. */
@NullMarked
package dev.kilncl.processor.workaround;

import org.jspecify.annotations.NullMarked;
