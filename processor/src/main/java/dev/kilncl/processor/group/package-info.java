/**
 * Passes for kernels whose work-items cooperate. They keep a group together, let none wait for one
 * that has faulted, and turn barriers into pauses for the drivers that need that.
 */
@NullMarked
package dev.kilncl.processor.group;

import org.jspecify.annotations.NullMarked;
