/** Schedules that run several indices together: tiles, strips and blocks. */
@NullMarked
package dev.kilncl.processor.tile;

import org.jspecify.annotations.NullMarked;
