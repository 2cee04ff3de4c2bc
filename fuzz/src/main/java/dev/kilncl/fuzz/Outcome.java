package dev.kilncl.fuzz;

import org.jspecify.annotations.Nullable;

/** How a call ended: with a result, which is null for {@code void}, or with an exception. */
record Outcome(@Nullable Object result, @Nullable Throwable thrown) {}
