/** What a driver does to the whole process: its signal handlers and its exit. */
@NullMarked
package dev.kilncl.runtime.internal.process;

import org.jspecify.annotations.NullMarked;
