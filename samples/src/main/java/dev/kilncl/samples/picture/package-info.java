/** Pictures and animations as kernels take them, and their files. */
@NullMarked
package dev.kilncl.samples.picture;

import org.jspecify.annotations.NullMarked;
