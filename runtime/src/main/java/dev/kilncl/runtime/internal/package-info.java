/** The runtime's implementation. Of the public API, the packages below know only its exception. */
@NullMarked
package dev.kilncl.runtime.internal;

import org.jspecify.annotations.NullMarked;
