/** The gallery: each class is one sample, with its kernels and the method that launches them. */
@NullMarked
package dev.kilncl.samples;

import org.jspecify.annotations.NullMarked;
