/** Finds the parallel parts of a program, makes kernels of them and fuses those. */
@NullMarked
package dev.kilncl.processor.parallel;

import org.jspecify.annotations.NullMarked;
