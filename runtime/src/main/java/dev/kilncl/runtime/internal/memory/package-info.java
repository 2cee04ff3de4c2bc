/** The memory behind device arrays, and who keeps it alive. */
@NullMarked
package dev.kilncl.runtime.internal.memory;

import org.jspecify.annotations.NullMarked;
