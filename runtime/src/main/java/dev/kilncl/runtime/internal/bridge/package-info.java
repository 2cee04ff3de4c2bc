/** Lets launchers see behind the public handles. */
@NullMarked
package dev.kilncl.runtime.internal.bridge;

import org.jspecify.annotations.NullMarked;
