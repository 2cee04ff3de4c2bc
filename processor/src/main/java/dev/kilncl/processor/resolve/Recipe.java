package dev.kilncl.processor.resolve;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ObjectOp;
import dev.kilncl.processor.ir.Site;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the host makes an object that a device holds only the ingredients of.
 *
 * @param words what stands before those of the ingredients in the descriptor
 * @param place the id of the {@code new} that it is for, or the empty text
 * @param exception the {@code new} of an exception
 * @param fault the check that has failed, if it is the exception of one
 * @param path where it is, if it is a part of an argument that the host has already
 */
record Recipe(
    String className,
    List<String> words,
    Position position,
    String place,
    ObjectOp.@Nullable New exception,
    @Nullable Site fault,
    Parts.@Nullable Path path) {
  static final String STRING = "java.lang.String";

  static Recipe exception(ObjectOp.New made, Position at) {
    return new Recipe(
        made.className(),
        List.of("new", made.className(), made.descriptor()),
        at,
        made.id(),
        made,
        null,
        null);
  }

  static Recipe fault(String className, Site site) {
    return new Recipe(className, List.of(), site.position(), "", null, site, null);
  }

  /** An array of objects, whose elements are its ingredients. */
  static Recipe list(String descriptor, String id, int length, Position at) {
    return new Recipe(
        descriptor,
        List.of("array", descriptor, Integer.toString(length)),
        at,
        id,
        null,
        null,
        null);
  }

  /** Its ingredients are the indices on its path. */
  static Recipe part(String className, Parts.Path path) {
    return new Recipe(className, List.of(), new Position("", "", "", 0), "", null, null, path);
  }

  static Recipe text(List<String> words, Position at) {
    return new Recipe(STRING, words, at, "", null, null, null);
  }
}
