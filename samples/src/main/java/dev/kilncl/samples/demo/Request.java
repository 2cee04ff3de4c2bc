package dev.kilncl.samples.demo;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the command line asks for. Without a size, the device decides. */
record Request(Set<Sample> samples, @Nullable Path picture, @Nullable Size size) {
  static final String USAGE =
      """
      Arguments: [--tiny | --small | --medium | --large] [SAMPLE...] [PICTURE]
      The samples are %s; all run if none is named.
      Of these, %s work on PICTURE, or else on the path tracer's."""
          .formatted(labels(sample -> true), labels(Sample::takesPicture));

  /** The message of the {@link IllegalArgumentException} is for the user. */
  static Request parse(List<String> arguments) {
    Set<Sample> samples = EnumSet.noneOf(Sample.class);
    Path picture = null;
    Size size = null;
    for (String argument : arguments) {
      Optional<Sample> sample = named(Sample.values(), "", argument);
      Optional<Size> option = named(Size.values(), "--", argument);
      if (sample.isPresent()) {
        samples.add(sample.get());
      } else if (option.isPresent()) {
        size = option.get();
      } else if (argument.isEmpty() || !Files.exists(Path.of(argument))) {
        throw new IllegalArgumentException("'" + argument + "' is no sample, option or file.");
      } else if (picture != null) {
        throw new IllegalArgumentException("Name at most one picture.");
      } else {
        picture = Path.of(argument);
      }
    }
    if (samples.isEmpty()) {
      samples = EnumSet.allOf(Sample.class);
    }
    if (picture != null && samples.stream().noneMatch(Sample::takesPicture)) {
      throw new IllegalArgumentException("None of the named samples takes a picture.");
    }
    return new Request(samples, picture, size);
  }

  private static <E extends Enum<E>> Optional<E> named(E[] values, String prefix, String word) {
    return Arrays.stream(values).filter(e -> word.equalsIgnoreCase(prefix + e.name())).findAny();
  }

  private static String labels(Predicate<Sample> filter) {
    return Arrays.stream(Sample.values()).filter(filter).map(Sample::label).collect(joining(", "));
  }
}
