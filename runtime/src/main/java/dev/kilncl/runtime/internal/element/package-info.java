/** How values of each Java type lie in device memory. */
@NullMarked
package dev.kilncl.runtime.internal.element;

import org.jspecify.annotations.NullMarked;
