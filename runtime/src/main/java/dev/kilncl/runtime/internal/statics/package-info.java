/** Reads the static fields that a kernel uses, and the objects behind them, at each launch. */
@NullMarked
package dev.kilncl.runtime.internal.statics;

import org.jspecify.annotations.NullMarked;
