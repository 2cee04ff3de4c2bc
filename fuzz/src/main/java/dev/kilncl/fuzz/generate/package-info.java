/**
 * Writes random kernels as Java source. Every expression is a primary or is in parentheses, and has
 * exactly the type that was asked for, so any can stand wherever its type can. Every statement can
 * complete normally, so none makes the next unreachable.
 */
@NullMarked
package dev.kilncl.fuzz.generate;

import org.jspecify.annotations.NullMarked;
