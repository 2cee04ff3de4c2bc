/** Uses Kiln as the manual tells a user to, with the real tools, outside the checkout. */
@NullMarked
package dev.kilncl.integration;

import org.jspecify.annotations.NullMarked;
