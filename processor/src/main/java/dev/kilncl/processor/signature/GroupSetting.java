package dev.kilncl.processor.signature;

import dev.kilncl.processor.ir.Teams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.TypeKind;

/** Reads and checks what makes a kernel a group kernel. */
final class GroupSetting {
  /** Far above what any device allows, which the runtime checks. */
  private static final long MAX_ITEMS = 1 << 20;

  private GroupSetting() {}

  static boolean takesWorkItem(ExecutableElement method) {
    return !method.getParameters().isEmpty()
        && ElementNames.isWorkItem(method.getParameters().get(0).asType());
  }

  static List<Integer> sizes(Map<String, Object> settings) {
    List<Integer> sizes = new ArrayList<>();
    if (settings.get("group") instanceof List<?> values) {
      for (Object value : values) {
        sizes.add(((AnnotationValue) value).getValue() instanceof Integer size ? size : 1);
      }
    }
    return List.copyOf(sizes);
  }

  /** Says what is wrong with a kernel that takes a work-item or has sizes, after its name. */
  static Optional<String> problem(ExecutableElement method, List<Integer> sizes, boolean reduces) {
    if (!takesWorkItem(method)) {
      return Optional.of("sets 'group', but its first parameter is no WorkItem");
    } else if (sizes.isEmpty()) {
      return Optional.of("takes a WorkItem, but does not set 'group'");
    } else if (sizes.size() > Teams.DIMENSIONS || Collections.min(sizes) < 1) {
      return Optional.of("has the group size " + sizes);
    } else if (sizes.stream().mapToDouble(size -> size).reduce(1, (a, b) -> a * b) > MAX_ITEMS) {
      return Optional.of("has groups of over " + MAX_ITEMS + " work-items");
    } else if (method.getParameters().stream()
        .anyMatch(p -> ElementNames.annotation(p, ElementNames.INDEX).isPresent())) {
      return Optional.of("has an @Index: use w.globalId");
    } else if (reduces || method.getReturnType().getKind() != TypeKind.VOID) {
      return Optional.of("has a result: fold it with w.reduce, and store it or use Atomics");
    }
    return Optional.empty();
  }
}
