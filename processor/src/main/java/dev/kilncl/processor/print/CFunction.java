package dev.kilncl.processor.print;

import java.util.List;

/**
 * A function of C.
 *
 * @param head what stands before the name: qualifiers and the result's type
 */
public record CFunction(
    List<String> comment,
    String head,
    String name,
    List<CStmt.Define> parameters,
    List<CStmt> body) {

  public CFunction named(String newName) {
    return new CFunction(comment, head, newName, parameters, body);
  }
}
