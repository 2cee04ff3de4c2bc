package dev.kilncl.samples.demo;

import dev.kilncl.runtime.DeviceContext;

/** One sample at one size, run by Kiln and again by plain Java. */
interface Trial {
  Outcome run(DeviceContext context, Progress progress);
}
