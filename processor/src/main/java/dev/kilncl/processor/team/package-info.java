/** Schedules that share out the rounds of a loop: teams on a GPU, and chunks on a CPU. */
@NullMarked
package dev.kilncl.processor.team;

import org.jspecify.annotations.NullMarked;
