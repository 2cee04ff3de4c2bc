package dev.kilncl.kernel.internal;

import dev.kilncl.kernel.WorkItem;
import java.util.List;

/** The JVM device's side of a {@link WorkItem}. */
public interface Lane {

  /** Returns the work-item's number in its group. */
  int index();

  default int itemCount() {
    return localSize(0) * localSize(1) * localSize(2);
  }

  default int localId(int dimension) {
    int rest = index();
    for (int d = 0; d < dimension; d++) {
      rest /= localSize(d);
    }
    return rest % localSize(dimension);
  }

  int localSize(int dimension);

  int groupId(int dimension);

  int groupCount(int dimension);

  /** Waits for the group or the sub-group, and returns what each of its work-items has given. */
  List<Object> exchange(Object value, boolean inSubGroup);

  /** Makes an array of zeros, also of records. */
  Object newArray(Class<?> element, int length);
}
