/** Keeps the work-items of a group together, and lets none wait for one that has faulted. */
@NullMarked
package dev.kilncl.processor.group;

import org.jspecify.annotations.NullMarked;
