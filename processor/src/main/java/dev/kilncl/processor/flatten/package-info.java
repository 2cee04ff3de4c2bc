/** Gives each effect a statement of its own, and inlines calls into code of that form. */
@NullMarked
package dev.kilncl.processor.flatten;

import org.jspecify.annotations.NullMarked;
