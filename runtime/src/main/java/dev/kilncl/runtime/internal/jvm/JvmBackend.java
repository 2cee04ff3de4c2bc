package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Storage;

/** A context on the JVM device. Launches run at once; only their faults are deferred. */
public final class JvmBackend extends Backend {
  public JvmBackend() {}

  @Override
  public Executable link(CompiledKernel kernel) {
    return new JvmKernel(kernel, ledger());
  }

  @Override
  public long programsBuilt() {
    return 0;
  }

  @Override
  public long liveHandles() {
    return arena().liveCount();
  }

  @Override
  protected Storage newStorage(ValueType type, int length, boolean zeroed) {
    HeapStorage storage = new HeapStorage(arena(), type, length);
    if (zeroed) {
      storage.zero();
    }
    arena().add(storage);
    return storage;
  }

  @Override
  protected void settle() {}

  @Override
  protected void drain() {}

  @Override
  protected void dispose() {}
}
