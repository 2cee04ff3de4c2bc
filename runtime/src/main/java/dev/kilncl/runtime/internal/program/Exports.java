package dev.kilncl.runtime.internal.program;

import dev.kilncl.runtime.internal.element.Holder;
import dev.kilncl.runtime.internal.element.Nesting;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Makes the Java value that a program returns, once its arguments have been stored back. */
public final class Exports {
  private final String place;
  private final IdentityHashMap<Object, Object> made = new IdentityHashMap<>();

  /** The place is for the profile. */
  public Exports(String place) {
    this.place = place;
  }

  /** Takes anything that host code can hold, and its type. */
  public @Nullable Object toJava(@Nullable Object value, Class<?> type) {
    Object found = value == null ? null : made.get(value);
    if (found != null || value == null) {
      return found;
    } else if (value instanceof ArrayView view) {
      found = toJava(view);
    } else if (value instanceof Composite whole) {
      found = whole.original != null ? whole.original : toJava(whole);
    } else if (value.getClass() == Object[].class && type != Object[].class && type.isArray()) {
      found = array((Object[]) value, type);
    } else {
      return value;
    }
    made.put(value, found);
    return found;
  }

  private Object toJava(ArrayView view) {
    JavaSource source = view.memory.source;
    if (source != null && view.nesting.axes() == source.array.nesting().axes()) {
      return source.array.array();
    } else if (source != null && view.nesting.axes() == 1 && view.length > 0) {
      Nesting all = source.array.nesting();
      return source.array.rows()[all.holder(all.axes() - 1, view.offset)];
    }
    Object flat = view.memory.type.newArray(view.count);
    view.memory.read(view.offset, flat, place);
    return view.nesting.axes() == 1 ? flat : view.nesting.nest(flat, 0);
  }

  private Object toJava(Composite whole) {
    if (whole.type.isArray()) {
      Object[] elements = new Object[whole.length()];
      Arrays.setAll(elements, i -> whole.element(i, place));
      return array(elements, whole.type);
    }
    Holder holder = Holder.of(whole.type);
    @Nullable Object[] components = new Object[holder.types.size()];
    Arrays.setAll(components, i -> toJava(whole.component(i), holder.types.get(i)));
    return holder.make(components);
  }

  private Object array(@Nullable Object[] elements, Class<?> type) {
    @Nullable Object[] array =
        (Object[]) Array.newInstance(type.getComponentType(), elements.length);
    Arrays.setAll(array, i -> toJava(elements[i], type.getComponentType()));
    return array;
  }
}
