/** Joins the public annotation to the harness, without a dependency on either. */
package dev.offload.internal.testkit.service;
