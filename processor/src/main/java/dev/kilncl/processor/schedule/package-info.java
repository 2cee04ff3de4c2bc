/** Passes that make a kernel faster and keep its meaning. */
@NullMarked
package dev.kilncl.processor.schedule;

import org.jspecify.annotations.NullMarked;
