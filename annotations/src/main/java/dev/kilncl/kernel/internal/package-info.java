/** What the JVM device needs to run kernels. Not for users. */
@NullMarked
package dev.kilncl.kernel.internal;

import org.jspecify.annotations.NullMarked;
