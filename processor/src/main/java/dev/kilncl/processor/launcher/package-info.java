/** Writes the Java source of launchers, from signatures alone. */
@NullMarked
package dev.kilncl.processor.launcher;

import org.jspecify.annotations.NullMarked;
