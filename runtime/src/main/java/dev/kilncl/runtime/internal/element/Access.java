package dev.kilncl.runtime.internal.element;

import dev.kilncl.runtime.KilnException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * A way into one of the user's classes. A named module need not open its packages to the runtime,
 * because its launchers lend their own access.
 *
 * @param isPrivate whether the lookup reaches private members, or only what the class exports
 */
public record Access(Class<?> type, Lookup lookup, boolean isPrivate) {
  /** Weak in its values too, since each refers to its key. */
  private static final Map<Module, WeakReference<Supplier<Lookup>>> LENDERS = new WeakHashMap<>();

  private static final AtomicInteger LENT = new AtomicInteger();

  /** Remembers a module's lookup for as long as the caller keeps the supplier. */
  public static void lend(Module module, Supplier<Lookup> lender) {
    if (module.isNamed()) {
      synchronized (LENDERS) {
        LENDERS.put(module, new WeakReference<>(lender));
      }
      LENT.incrementAndGet();
    }
  }

  /** Returns a number that changes when access may have widened. */
  static int lenderCount() {
    return LENT.get();
  }

  /** Finds the widest access to a class, or throws with the cure. */
  public static Access to(Class<?> type) {
    Access.class.getModule().addReads(type.getModule());
    Access best =
        through(
            type, MethodHandles.lookup(), new Access(type, MethodHandles.publicLookup(), false));
    for (Supplier<Lookup> lender : lenders()) {
      if (!best.isPrivate) {
        best = through(type, lender.get(), best);
      }
    }
    return best;
  }

  /** Returns the constructor with these parameters, or throws with the cure. */
  public MethodHandle constructor(List<Class<?>> parameters) {
    try {
      return lookup
          .findConstructor(type, MethodType.methodType(void.class, parameters))
          .asFixedArity();
    } catch (ReflectiveOperationException e) {
      throw denied(e);
    }
  }

  /** Returns a static or an instance method, or throws with the cure. */
  public MethodHandle method(String name, MethodType signature, boolean isStatic) {
    try {
      return (isStatic
              ? lookup.findStatic(type, name, signature)
              : lookup.findVirtual(type, name, signature))
          .asFixedArity();
    } catch (ReflectiveOperationException e) {
      throw denied(e);
    }
  }

  /** Returns what reads a field of the class, or throws with the cure. */
  public MethodHandle getter(Field field) {
    try {
      return lookup.unreflectGetter(field);
    } catch (ReflectiveOperationException e) {
      throw denied(e);
    }
  }

  /** Reads a record's component from its field if possible: an accessor may return anything. */
  MethodHandle getter(String name, Class<?> componentType) {
    try {
      return isPrivate
          ? lookup.findGetter(type, name, componentType)
          : lookup.findVirtual(type, name, MethodType.methodType(componentType));
    } catch (ReflectiveOperationException e) {
      throw denied(e);
    }
  }

  String cure() {
    return "Add \"opens "
        + type.getPackageName()
        + " to dev.kilncl.runtime;\" to "
        + type.getModule()
        + ", or first call on(context) of a launcher of that module.";
  }

  private KilnException denied(ReflectiveOperationException cause) {
    return new KilnException("Kiln has no access to " + type.getName() + ". " + cure(), cause);
  }

  private static Access through(Class<?> type, Lookup lookup, Access otherwise) {
    Module caller = lookup.lookupClass().getModule();
    Module owner = type.getModule();
    try {
      if (owner.isOpen(type.getPackageName(), caller)) {
        return new Access(type, MethodHandles.privateLookupIn(type, lookup), true);
      }
      return new Access(lookup.accessClass(type), lookup, false);
    } catch (IllegalAccessException e) {
      return otherwise;
    }
  }

  private static List<Supplier<Lookup>> lenders() {
    List<Supplier<Lookup>> lenders = new ArrayList<>();
    synchronized (LENDERS) {
      for (WeakReference<Supplier<Lookup>> reference : LENDERS.values()) {
        Supplier<Lookup> lender = reference.get();
        if (lender != null) {
          lenders.add(lender);
        }
      }
    }
    return lenders;
  }
}
