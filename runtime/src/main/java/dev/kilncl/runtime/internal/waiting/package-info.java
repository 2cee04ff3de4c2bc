/** Waiting that has a deadline, can be interrupted and says what it waits for. */
@NullMarked
package dev.kilncl.runtime.internal.waiting;

import org.jspecify.annotations.NullMarked;
