/** What a store is made from: its settings, its budget and its two files. Any thread may use these. */
package dev.offload.internal.values.setup;
