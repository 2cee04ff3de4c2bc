/** Writes {@code @DeviceCode} as versioned text for jars, and reads it back. */
@NullMarked
package dev.kilncl.processor.store;

import org.jspecify.annotations.NullMarked;
