/** Devices, contexts and device arrays. Start at {@link dev.kilncl.runtime.DeviceContext}. */
@NullMarked
package dev.kilncl.runtime;

import org.jspecify.annotations.NullMarked;
