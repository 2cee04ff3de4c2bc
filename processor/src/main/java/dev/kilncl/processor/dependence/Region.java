package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.Stmt;
import java.util.List;

/**
 * Statements of one list that lead from loads of an element to a store of it, and can run again up
 * to that store.
 *
 * @param last the store, or the statement that holds it
 * @param deferred the stores among them to other arrays, which are made right after it instead
 */
record Region(Stmt first, Stmt last, List<Access> loads, List<Stmt> deferred) {}
