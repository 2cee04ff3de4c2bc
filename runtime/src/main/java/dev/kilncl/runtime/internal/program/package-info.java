/** The arrays of one call of a program, as its host code and its loops see them. */
@NullMarked
package dev.kilncl.runtime.internal.program;

import org.jspecify.annotations.NullMarked;
