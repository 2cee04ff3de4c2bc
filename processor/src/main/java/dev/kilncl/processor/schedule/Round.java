package dev.kilncl.processor.schedule;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Stmt;
import java.util.List;

/** Writes the code for one round of a {@link SharedLoop}, by its place in a chunk of rounds. */
interface Round {
  List<Stmt> at(Expr place);
}
