/**
 * A sample Spark job: {@link dev.kilncl.spark.KMeansJob}. What travels between processes is never a
 * record, since Spark's Kryo serializer cannot handle those.
 */
@NullMarked
package dev.kilncl.spark;

import org.jspecify.annotations.NullMarked;
