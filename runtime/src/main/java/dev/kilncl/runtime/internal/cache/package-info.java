/** The disk cache of driver binaries. No failure in it reaches a launch. */
@NullMarked
package dev.kilncl.runtime.internal.cache;

import org.jspecify.annotations.NullMarked;
