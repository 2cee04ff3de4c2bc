/** Checks that IR has the {@link dev.kilncl.processor.ir.Form} that a pass promises. */
@NullMarked
package dev.kilncl.processor.verify;

import org.jspecify.annotations.NullMarked;
