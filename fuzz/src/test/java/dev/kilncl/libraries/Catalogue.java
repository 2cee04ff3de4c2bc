package dev.kilncl.libraries;

import com.google.common.math.IntMath;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.core.BaseProvider;
import org.joml.Vector3f;

/** Walks the published jars, and makes a probe of each numeric method. */
final class Catalogue {
  private static final List<Class<?>> SEEDS =
      List.of(int.class, long.class, Integer.class, Long.class, int[].class, long[].class);

  private final List<Probe> probes = new ArrayList<>();

  private Catalogue() {}

  static List<Probe> all() throws IOException, ClassNotFoundException, URISyntaxException {
    Catalogue catalogue = new Catalogue();
    catalogue.addJar("Commons Math", Complex.class);
    catalogue.addJar("Commons Codec", MurmurHash3.class);
    catalogue.addJar("Commons RNG", BaseProvider.class);
    catalogue.addJar("Guava", IntMath.class);
    catalogue.addJar("JOML", Vector3f.class);
    catalogue.addMethods("JDK", StrictMath.class);
    return catalogue.probes;
  }

  private void addJar(String library, Class<?> member)
      throws IOException, ClassNotFoundException, URISyntaxException {
    Path path = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (JarFile jar = new JarFile(path.toFile())) {
      for (String name :
          jar.stream()
              .map(JarEntry::getName)
              .filter(n -> n.matches("[\\w/$]+\\.class"))
              .sorted()
              .toList()) {
        Class<?> type =
            Class.forName(
                name.replace(".class", "").replace('/', '.'), false, member.getClassLoader());
        if (isVisible(type)) {
          addMethods(library, type);
          addGenerator(library, type);
        }
      }
    }
  }

  private static boolean isVisible(Class<?> type) {
    return Modifier.isPublic(type.getModifiers())
        && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
  }

  private void addMethods(String library, Class<?> type) {
    Stream.of(type.getDeclaredMethods())
        .filter(Catalogue::isNumeric)
        .sorted(Comparator.comparing(Method::toString))
        .forEach(method -> probes.add(Probe.of(library, method)));
  }

  private static boolean isNumeric(Method method) {
    boolean isStatic = Modifier.isStatic(method.getModifiers());
    if (!Modifier.isPublic(method.getModifiers())
        || method.isSynthetic()
        || (!isStatic
            && (Parts.of(method.getDeclaringClass()) == null
                || method.getDeclaringClass().isInterface()))) {
      return false;
    }
    return Stream.concat(Stream.of(method.getReturnType()), Stream.of(method.getParameterTypes()))
        .allMatch(type -> holdsPrimitives(type) || (!isStatic && Parts.of(type) != null));
  }

  private static boolean holdsPrimitives(Class<?> type) {
    return type.isArray() ? holdsPrimitives(type.getComponentType()) : type.isPrimitive();
  }

  private void addGenerator(String library, Class<?> type) {
    if (!UniformRandomProvider.class.isAssignableFrom(type)
        || Modifier.isAbstract(type.getModifiers())) {
      return;
    }
    SEEDS.stream()
        .filter(
            seed ->
                Stream.of(type.getConstructors())
                    .anyMatch(made -> List.of(made.getParameterTypes()).equals(List.of(seed))))
        .findFirst()
        .ifPresent(seed -> probes.add(generator(library, type, seed)));
  }

  private static Probe generator(String library, Class<?> type, Class<?> seed) {
    // A poor seed gives zeros for very long, all of which nextInt(bound) would reject.
    String body =
        "var random = new "
            + type.getCanonicalName()
            + "(seed);\nfor (int k = 0; k < 5; k++) {\n"
            + Probe.keep("random.nextLong()", long.class, 0)
            + Probe.keep("random.nextInt() == 0 ? 0 : random.nextInt(bound)", int.class, 0)
            + Probe.keep("random.nextDouble()", double.class, 0)
            + "}\n";
    String primitive = MethodType.methodType(seed).unwrap().returnType().getSimpleName();
    return Probe.of(library, type.getSimpleName(), List.of(primitive + " seed", "int bound"), body);
  }
}
