/**
 * The intermediate representation: typed, structured, immutable, and free of javac's types.
 *
 * <p>Everything means what it means in Java. Operands are evaluated from left to right, each
 * completely before the next. Nothing is implicit: every conversion and every check is a node.
 * {@link dev.kilncl.processor.ir.Form} says what else holds at each stage.
 */
@NullMarked
package dev.kilncl.processor.ir;

import org.jspecify.annotations.NullMarked;
