/**
 * Rebuilds expressions, conditions, loops and switches from a graph of basic blocks. It knows
 * nothing of bytecode. {@link dev.kilncl.processor.structure.Structure} lists the steps.
 */
@NullMarked
package dev.kilncl.processor.structure;

import org.jspecify.annotations.NullMarked;
