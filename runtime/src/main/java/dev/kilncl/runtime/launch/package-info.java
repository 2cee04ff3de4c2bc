/**
 * What generated launchers call. It is not for users, and stays compatible with launchers that
 * earlier releases generated.
 */
@NullMarked
package dev.kilncl.runtime.launch;

import org.jspecify.annotations.NullMarked;
