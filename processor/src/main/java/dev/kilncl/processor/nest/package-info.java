/** What all schedules build on: a kernel as one flat nest, and its code for several lanes. */
@NullMarked
package dev.kilncl.processor.nest;

import org.jspecify.annotations.NullMarked;
