package dev.kilncl.libraries;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.math3.complex.Complex;
import org.joml.Matrix3f;
import org.joml.Matrix4f;
import org.joml.Quaternionf;
import org.joml.Vector2f;
import org.joml.Vector3f;
import org.joml.Vector4f;
import org.jspecify.annotations.Nullable;

/** A class whose constructor takes the numbers that some of its methods give back. */
record Parts(Class<?> type, Class<?> element, List<String> getters) {
  static final List<Parts> ALL =
      List.of(
          new Parts(Complex.class, double.class, List.of("getReal", "getImaginary")),
          new Parts(Vector2f.class, float.class, List.of("x", "y")),
          new Parts(Vector3f.class, float.class, List.of("x", "y", "z")),
          new Parts(Vector4f.class, float.class, List.of("x", "y", "z", "w")),
          new Parts(Quaternionf.class, float.class, List.of("x", "y", "z", "w")),
          matrix(Matrix3f.class, 3),
          matrix(Matrix4f.class, 4));

  private static Parts matrix(Class<?> type, int size) {
    List<String> getters = new ArrayList<>();
    for (int n = 0; n < size * size; n++) {
      getters.add("m" + n / size + n % size);
    }
    return new Parts(type, float.class, getters);
  }

  /** Also takes JOML's read-only view of a class. */
  static @Nullable Parts of(Class<?> type) {
    return ALL.stream()
        .filter(parts -> parts.type == type || type.getName().equals(parts.className() + "c"))
        .findFirst()
        .orElse(null);
  }

  String className() {
    return type.getName();
  }
}
