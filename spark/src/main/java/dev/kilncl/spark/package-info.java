/** A sample Spark job: {@link dev.kilncl.spark.KMeansJob}. */
@NullMarked
package dev.kilncl.spark;

import org.jspecify.annotations.NullMarked;
