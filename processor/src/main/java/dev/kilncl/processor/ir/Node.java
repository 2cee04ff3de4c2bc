package dev.kilncl.processor.ir;

/** An expression or a statement. */
public sealed interface Node permits Expr, Stmt {}
