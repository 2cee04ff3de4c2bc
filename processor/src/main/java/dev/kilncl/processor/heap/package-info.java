/**
 * Takes typed code with objects, unions, handlers and recursion to primitives, records and arrays.
 */
@NullMarked
package dev.kilncl.processor.heap;

import org.jspecify.annotations.NullMarked;
