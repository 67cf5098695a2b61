/** Which blocks are free, and which hold what. Any thread may call {@code ValueTable}, whose lock guards all of it. */
package dev.offload.internal.values.table;
