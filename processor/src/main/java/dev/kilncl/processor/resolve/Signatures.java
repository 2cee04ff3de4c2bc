package dev.kilncl.processor.resolve;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.HostType;
import dev.kilncl.processor.ir.Literal;
import dev.kilncl.processor.ir.ObjectType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tells a recursive call from one that only looks like it, as a helper does that is given a lambda
 * which calls it with another. A program has finitely many signatures.
 */
final class Signatures {
  private Signatures() {}

  static String of(List<Expr> arguments) {
    StringBuilder text = new StringBuilder();
    for (Expr argument : arguments) {
      text.append(of(argument.type())).append(';');
    }
    return text.toString();
  }

  /** Leaves out which object or array of a class it is. */
  private static String of(Type type) {
    if (type instanceof Primitive) {
      return "";
    }
    Set<String> classes = new TreeSet<>();
    for (Type alternative : type.alternatives()) {
      if (alternative instanceof RecordType record) {
        classes.add(record.name() + record.types().stream().map(Signatures::of).toList());
      } else if (alternative instanceof ObjectType object) {
        classes.add(object.className());
      } else if (alternative instanceof HostType host) {
        classes.add(host.className());
      } else if (!(alternative instanceof Literal)) {
        classes.add(alternative.kind());
      }
    }
    return classes.toString();
  }
}
