package dev.kilncl.processor.analyse;

/** What is known about the values that an expression takes in a launch. */
sealed interface Value permits Range, Value.Unknown {
  /** Nothing, as for all floating values. */
  enum Unknown implements Value {
    UNKNOWN
  }
}
