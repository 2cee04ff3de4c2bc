package dev.kilncl.runtime.internal.program;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.descriptor.UserClasses;
import dev.kilncl.runtime.internal.element.Access;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The objects that a program's host code can reach by itself: through the arguments that hold no
 * arrays of the program, such as callbacks, and through static fields.
 */
public final class Routes {
  /** Past so many objects, host code is taken to reach everything. */
  private static final int MOST_OBJECTS = 20_000;

  /** The classes that lead to none of the user's arrays. Any other that is closed might. */
  private static final Pattern INERT =
      Pattern.compile(
          "java\\.lang\\.(Object|Record|Boolean|Character|Class)|java\\.util\\.(\\w*Random|Locale|BitSet|Abstract\\w+)"
              + "|java\\.(time|text|util\\.(logging|regex))\\..*|java\\.util\\.concurrent\\.(CountDownLatch|atomic\\.Atomic[BIL]\\w+)"
              + "|java\\.io\\.File|sun\\.nio\\.fs\\.\\w+Path|dev\\.kilncl\\.runtime\\..*");

  /** Stands for the value of a field that a module hides. */
  private static final Object HIDDEN = new Object();

  /** For the fields of a class that hold references. Each takes an instance, or ignores it. */
  private static final ClassValue<List<MethodHandle>> GETTERS =
      new ClassValue<>() {
        @Override
        protected List<MethodHandle> computeValue(Class<?> type) {
          List<MethodHandle> getters = new ArrayList<>();
          for (Class<?> each = type; isUsers(each); each = each.getSuperclass()) {
            addGetters(each, false, getters);
          }
          if (isUsers(type) && type.getNestHost() != type) {
            // A lambda or an inner class may name those of the class around it.
            addGetters(type.getNestHost(), true, getters);
          }
          return getters;
        }
      };

  private final Set<Object> reached = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Object> open = new ArrayDeque<>();
  private final Predicate<Object> isOnDevice;
  private boolean reachesAll;

  /** Whether there is a collection that may stand for an array, as {@code asList} makes them. */
  private boolean reachesViews;

  /** Takes the static fields as {@code class.field}, with a {@code ;} after each. */
  public Routes(
      List<Object> arguments, String statics, UserClasses classes, Predicate<Object> isOnDevice) {
    this.isOnDevice = isOnDevice;
    arguments.forEach(this::add);
    try {
      for (int start = 0, end; (end = statics.indexOf(';', start)) >= 0; start = end + 1) {
        int dot = statics.lastIndexOf('.', end);
        List<MethodHandle> getters = new ArrayList<>();
        Class<?> owner = classes.load(statics.substring(start, dot));
        addGetter(
            Access.to(owner), owner.getDeclaredField(statics.substring(dot + 1, end)), getters);
        follow(getters, owner);
      }
      while (!open.isEmpty() && !reachesAll) {
        visit(open.removeFirst());
      }
    } catch (NoSuchFieldException | LinkageError | ConcurrentModificationException e) {
      reachesAll = true;
    }
  }

  boolean leadTo(Object array) {
    return reachesAll || reached.contains(array) || (reachesViews && array instanceof Object[]);
  }

  boolean leadToDevice() {
    return reachesAll || reached.stream().anyMatch(isOnDevice);
  }

  private void add(@Nullable Object value) {
    if (value != null
        && !(value instanceof String)
        && !(value instanceof Number)
        && reached.add(value)) {
      open.add(value);
      reachesAll |= reached.size() > MOST_OBJECTS || HIDDEN.equals(value);
    }
  }

  private void visit(Object value) {
    boolean isUsers = isUsers(value.getClass());
    if (isUsers) {
      follow(GETTERS.get(value.getClass()), value);
    }
    // A user's own collection has its elements in its fields, unless it extends one of the JDK's.
    Class<?> base = value.getClass();
    while (isUsers(base)) {
      base = base.getSuperclass();
    }
    if (value instanceof Object[] elements) {
      for (int i = 0; i < elements.length && !reachesAll; i++) {
        add(elements[i]);
      }
    } else if (base.isArray() || INERT.matcher(base.getName()).matches()) {
      return;
    } else if (value instanceof Collection<?> elements) {
      reachesViews |=
          !Modifier.isPublic(base.getModifiers())
              && !base.getName().startsWith("java.util.ImmutableCollections");
      visit(elements.toArray());
    } else if (value instanceof Map<?, ?> map) {
      visit(map.keySet().toArray());
      visit(map.values().toArray());
    } else if (value instanceof AtomicReference<?> holder) {
      add(holder.get());
    } else if (value instanceof Optional<?> holder) {
      add(holder.orElse(null));
    } else {
      reachesAll |=
          !(value instanceof Enum || (value instanceof Appendable && !(value instanceof Buffer)));
    }
  }

  private void follow(List<MethodHandle> getters, Object holder) {
    for (MethodHandle getter : getters) {
      try {
        add((Object) getter.invokeExact(holder));
      } catch (RuntimeException | Error e) {
        throw e;
      } catch (Throwable e) {
        throw new KilnException("Could not read a field of " + holder.getClass().getName(), e);
      }
    }
  }

  private static boolean isUsers(@Nullable Class<?> type) {
    return type != null
        && !type.isArray()
        && type.getClassLoader() != null
        && type.getClassLoader() != ClassLoader.getPlatformClassLoader()
        && !type.getName().startsWith("dev.kilncl.runtime.");
  }

  private static void addGetters(Class<?> type, boolean onlyStatic, List<MethodHandle> getters) {
    Access access = Access.to(type);
    for (Field field : type.getDeclaredFields()) {
      if (!field.getType().isPrimitive()
          && field.getType() != String.class
          && (!onlyStatic || Modifier.isStatic(field.getModifiers()))) {
        addGetter(access, field, getters);
      }
    }
  }

  private static void addGetter(Access access, Field field, List<MethodHandle> getters) {
    boolean takesHolder = access.isPrivate() && !Modifier.isStatic(field.getModifiers());
    MethodHandle getter =
        access.isPrivate() ? access.getter(field) : MethodHandles.constant(Object.class, HIDDEN);
    getters.add(
        (takesHolder ? getter : MethodHandles.dropArguments(getter, 0, Object.class))
            .asType(MethodType.methodType(Object.class, Object.class)));
  }
}
