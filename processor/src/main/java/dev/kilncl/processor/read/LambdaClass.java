package dev.kilncl.processor.read;

import java.util.List;
import java.util.Set;

/**
 * What the class of a lambda or a method reference declares.
 *
 * @param methods the names and descriptors by which its function is called
 */
record LambdaClass(List<String> interfaces, Set<String> methods) {}
