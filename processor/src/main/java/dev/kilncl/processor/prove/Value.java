package dev.kilncl.processor.prove;

import java.util.List;

/** What is known about the values that an expression takes in a launch. */
sealed interface Value permits Range, Value.Unknown, Value.Parts {
  /** What is known about each component of a record. */
  record Parts(List<Value> components) implements Value {}

  /** Nothing, as for all floating values. */
  enum Unknown implements Value {
    UNKNOWN
  }
}
