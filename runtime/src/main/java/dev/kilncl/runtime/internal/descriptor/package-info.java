/** The {@code .kiln} file, parsed and checked. Its format is in {@code docs/formats.md}. */
@NullMarked
package dev.kilncl.runtime.internal.descriptor;

import org.jspecify.annotations.NullMarked;
