package dev.kilncl.runtime.internal.statics;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.descriptor.HostInput;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.descriptor.UserClasses;
import dev.kilncl.runtime.internal.element.Access;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gives one kernel's hidden parameters the values that its static fields have now. */
public final class Statics {
  private final KernelSpec kernel;
  private final UserClasses classes;
  private final String kernelName;
  private final Columns columns;
  private final Map<List<String>, MethodHandle> getters = new ConcurrentHashMap<>();
  private final boolean hasOwnParameters;
  private volatile boolean areConstantsSet;

  public Statics(KernelSpec kernel, UserClasses classes, String kernelName) {
    this.kernel = kernel;
    this.classes = classes;
    this.kernelName = kernelName;
    columns = new Columns(kernel.host().columns(), classes);
    boolean isFound = false;
    for (HostInput.Hidden each : kernel.host().hidden()) {
      isFound |= each.whole() < 0;
    }
    hasOwnParameters = isFound;
  }

  /** Sets the hidden arguments that are no parts of declared ones, to boxes and Java arrays. */
  public void fill(Object[] all) {
    try {
      requireConstants();
      if (hasOwnParameters) {
        read(all);
      }
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new KilnException("Could not read the static fields of " + kernelName, e);
    }
  }

  private void read(Object[] all) throws Throwable {
    List<HostInput.Hidden> hidden = kernel.host().hidden();
    int declared = kernel.declaredCount();
    Snapshot snapshot = new Snapshot(columns, kernelName);
    // Each field once, since another thread may set it.
    Map<List<String>, @Nullable Object> values = new HashMap<>();
    int objects = -1;
    for (int p = declared; p < all.length; p++) {
      HostInput.Hidden source = hidden.get(p - declared);
      List<String> subject = source.subject();
      switch (source.source()) {
        case PART, FLAT, STARTS -> {}
        case OBJECTS -> objects = p;
        case SAME ->
            all[p] =
                isSame(
                    all[Integer.parseInt(subject.get(0))], all[Integer.parseInt(subject.get(1))]);
        case CONSTANTS ->
            all[p] =
                snapshot.reference(classes.load(subject.get(0)).getEnumConstants(), Object[].class);
        default -> {
          if (!values.containsKey(subject)) {
            values.put(subject, getter(subject).invoke());
          }
          all[p] = fromField(source, values.get(subject), snapshot);
        }
      }
    }
    if (objects >= 0) {
      all[objects] = snapshot.finish();
      refuseWritten(all, snapshot);
    }
  }

  private Object fromField(HostInput.Hidden source, @Nullable Object value, Snapshot snapshot) {
    Class<?> type = getter(source.subject()).type().returnType();
    return switch (source.source()) {
      case ARRAY -> value == null ? Array.newInstance(type.getComponentType(), 0) : value;
      case PRESENT -> value == null ? 0 : 1;
      case OBJECT -> snapshot.reference(value, type);
      default -> requireNonNull(value);
    };
  }

  @SuppressWarnings("ReferenceEquality") // It answers the kernel's own ==.
  private static boolean isSame(Object a, Object b) {
    return a == b;
  }

  private MethodHandle getter(List<String> field) {
    MethodHandle getter = getters.get(field);
    if (getter == null) {
      getter = classes.getter(field.get(0), field.get(1));
      getters.put(field, getter);
    }
    return getter;
  }

  /** The copy would miss the kernel's own stores. */
  private void refuseWritten(Object[] all, Snapshot snapshot) {
    for (int p = 0; p < all.length; p++) {
      Parameter parameter = kernel.parameters().get(p);
      if (parameter.written() && holdsPart(snapshot, all[p])) {
        throw new IllegalArgumentException(
            parameter.name()
                + " is written, and a static field that the kernel reads leads to it too. Pass a copy (in "
                + kernelName
                + ")");
      }
    }
  }

  private static boolean holdsPart(Snapshot snapshot, Object array) {
    if (array instanceof Object[] rows && array.getClass().getComponentType().isArray()) {
      for (Object row : rows) {
        if (holdsPart(snapshot, row)) {
          return true;
        }
      }
    }
    return snapshot.holds(array);
  }

  /** Initialises the classes, as Java would. Only a static initialiser can find a field unset. */
  private void requireConstants() throws Throwable {
    if (areConstantsSet) {
      return;
    }
    for (HostInput.Member field : kernel.host().assumed()) {
      Class<?> owner = classes.load(field.className());
      Class.forName(owner.getName(), true, owner.getClassLoader());
      if (Access.to(owner).isPrivate() && isUnset(List.of(field.className(), field.name()))) {
        throw new IllegalStateException(
            kernelName
                + " reads "
                + field.className()
                + "."
                + field.name()
                + ", which is not set yet: its class is being initialised. Move the field above the launch.");
      }
    }
    areConstantsSet = true;
  }

  private boolean isUnset(List<String> field) throws Throwable {
    MethodHandle getter = getter(field);
    Object initial = Array.get(Array.newInstance(getter.type().returnType(), 1), 0);
    return Objects.equals(initial, getter.invoke());
  }
}
