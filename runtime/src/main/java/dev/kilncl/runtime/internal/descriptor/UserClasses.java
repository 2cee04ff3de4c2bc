package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.element.Access;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * Finds the classes that a descriptor names.
 *
 * @param owner the binary name of the class that declares the kernels
 * @param loader the launcher's class loader
 */
public record UserClasses(String owner, @Nullable ClassLoader loader) {
  /** Returns the owner's name for messages. */
  public String simpleName() {
    return owner.substring(owner.lastIndexOf('.') + 1).replace('$', '.');
  }

  /** Loads a class without initialising it. */
  public Class<?> load(String name) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException | LinkageError e) {
      throw new KilnException(
          "The kernels of "
              + owner
              + " use "
              + name
              + ", which cannot be loaded. Put it on the class path or module path, or recompile "
              + owner
              + ".",
          e);
    }
  }

  /** Returns a handle that reads a field, given the object unless the field is static. */
  public MethodHandle getter(String className, String name) {
    Class<?> type = load(className);
    try {
      return Access.to(type).getter(type.getDeclaredField(name));
    } catch (NoSuchFieldException e) {
      throw changed(className + "." + name);
    }
  }

  /** Reports that something differs from what the kernels were compiled against. */
  public KilnException changed(String what) {
    return new KilnException(
        what
            + " has changed since the kernels of "
            + owner
            + " were compiled. Recompile "
            + owner
            + ".");
  }
}
