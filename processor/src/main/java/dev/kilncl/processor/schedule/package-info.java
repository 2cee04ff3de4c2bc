/** Passes that make a kernel faster and keep its meaning, and the rewrites that they build on. */
@NullMarked
package dev.kilncl.processor.schedule;

import org.jspecify.annotations.NullMarked;
