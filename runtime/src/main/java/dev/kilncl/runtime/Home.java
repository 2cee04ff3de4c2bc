package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.memory.Scope;
import org.jspecify.annotations.Nullable;

/** Where a handle belongs: a context, and the scope that closes it, if any. */
record Home(ContextCore core, @Nullable Scope scope) {
  Home unscoped() {
    return new Home(core, null);
  }
}
