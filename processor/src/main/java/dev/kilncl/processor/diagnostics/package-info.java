/** Places in the source, the catalogue of errors, and their way to javac's log. */
@NullMarked
package dev.kilncl.processor.diagnostics;

import org.jspecify.annotations.NullMarked;
