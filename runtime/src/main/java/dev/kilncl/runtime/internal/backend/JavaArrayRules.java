package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.element.ReferenceType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Refuses, on every device, the Java arrays that would behave differently as copies: those with
 * nulls that a kernel may read, and those that share a written row.
 */
final class JavaArrayRules {
  private record Row(HostArray array, int number) {
    String name() {
      return array.rowName(number);
    }
  }

  private JavaArrayRules() {}

  static void check(Call call, List<Parameter> parameters) {
    List<HostArray> written = new ArrayList<>();
    List<HostArray> others = new ArrayList<>();
    boolean nested = false;
    for (int i = 0; i < parameters.size(); i++) {
      HostArray array = call.hostArray(i);
      if (array == null || call.firstUse(i) != i) {
        continue;
      }
      boolean needsValues = false;
      boolean writes = false;
      for (int alias = i; alias < parameters.size(); alias++) {
        if (call.javaArray(alias) == array.array()) {
          Parameter use = parameters.get(alias);
          needsValues |= use.read() || (use.written() && !use.tracked());
          writes |= use.written();
        }
      }
      if (needsValues && parameters.get(i).type() instanceof ReferenceType) {
        String place = array.firstNull();
        if (place != null) {
          throw new NullPointerException(place + " is null" + array.where());
        }
      }
      (writes ? written : others).add(array);
      nested |= array.isNested();
    }
    if (nested && !written.isEmpty()) {
      refuseSharedRows(written, others);
    }
  }

  private static void refuseSharedRows(List<HostArray> written, List<HostArray> others) {
    IdentityHashMap<Object, Row> rows = new IdentityHashMap<>();
    for (HostArray array : written) {
      for (int r = 0; r < array.rows().length; r++) {
        Row earlier = isEmpty(array, r) ? null : rows.put(array.rows()[r], new Row(array, r));
        if (earlier != null) {
          throw shared(earlier, new Row(array, r));
        }
      }
    }
    for (HostArray array : others) {
      for (int r = 0; r < array.rows().length; r++) {
        Row earlier = rows.get(array.rows()[r]);
        if (earlier != null) {
          throw shared(earlier, new Row(array, r));
        }
      }
    }
  }

  /** Names, for each array, two places that have one row, if one of them is its own. */
  static @Nullable String[] twins(@Nullable HostArray[] arrays) {
    @Nullable String[] twins = new String[arrays.length];
    IdentityHashMap<Object, Row> rows = new IdentityHashMap<>();
    for (int a = 0; a < arrays.length; a++) {
      HostArray array = arrays[a];
      for (int r = 0; array != null && r < array.rows().length; r++) {
        Row row = new Row(array, r);
        Row earlier = isEmpty(array, r) ? null : rows.putIfAbsent(array.rows()[r], row);
        int other = earlier == null ? a : Arrays.asList(arrays).indexOf(earlier.array());
        if (earlier != null && (twins[a] == null || twins[other] == null)) {
          twins[a] = earlier.name() + " and " + row.name();
          twins[other] = twins[a];
        }
      }
    }
    return twins;
  }

  private static boolean isEmpty(HostArray array, int row) {
    return Array.getLength(array.rows()[row]) == 0;
  }

  private static IllegalArgumentException shared(Row written, Row other) {
    return new IllegalArgumentException(
        written.name()
            + " and "
            + other.name()
            + " are the same array, and the kernel writes it. A device holds each row apart: pass a copy for one of them"
            + written.array().where());
  }
}
