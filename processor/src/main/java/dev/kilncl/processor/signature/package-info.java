/** Reads and checks the declarations of kernels during the rounds, without looking at bodies. */
@NullMarked
package dev.kilncl.processor.signature;

import org.jspecify.annotations.NullMarked;
