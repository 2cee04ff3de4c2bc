/** OpenCL C: its syntax tree, its names, Kiln's support functions, and the printer. */
@NullMarked
package dev.kilncl.processor.print;

import org.jspecify.annotations.NullMarked;
