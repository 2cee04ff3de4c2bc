/** Code that the end-to-end tests reach from another package. */
@NullMarked
package dev.kilncl.endtoend.other;

import org.jspecify.annotations.NullMarked;
