/** Has a standby take a run over when its host's node is lost. The lease only says when; {@link dev.offload.internal.run.folder.Takeover} makes that safe. */
@NullMarked
package dev.offload.internal.cli.standby;

import org.jspecify.annotations.NullMarked;
