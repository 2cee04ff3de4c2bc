/** Records where the time goes, for a summary, a timeline and the flight recorder. */
@NullMarked
package dev.kilncl.runtime.internal.profile;

import org.jspecify.annotations.NullMarked;
