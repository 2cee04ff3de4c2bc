/**
 * Turns javac's typed trees into IR. It accepts a known set of constructs and refuses all others.
 * No later stage sees a tree.
 */
@NullMarked
package dev.kilncl.processor.frontend;

import org.jspecify.annotations.NullMarked;
