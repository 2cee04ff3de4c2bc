/** Times the triple loop of a matrix product, as people write it, beside Kiln's own algorithm. */
@NullMarked
package dev.kilncl.benchmarks.products;

import org.jspecify.annotations.NullMarked;
