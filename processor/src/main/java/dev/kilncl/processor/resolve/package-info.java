/** Gathers the code that a kernel reaches, and specialises it for that kernel. */
@NullMarked
package dev.kilncl.processor.resolve;

import org.jspecify.annotations.NullMarked;
