import type { Command } from "commander";
import type { Envelope } from "../../model/errors.ts";
import { inertJson } from "../../model/text.ts";
import { renderEnvelope } from "../../tools/render.ts";
import type { Declaration } from "../../tools/tool.ts";
import { Session, type SessionOptions } from "../session.ts";
import { showProgress } from "./progress.ts";

export const EXIT = { ok: 0, failed: 1, usage: 2 } as const;

interface CommonFlags {
  json?: boolean;
  url?: string;
}

export function sessionFor(command: Command, options: SessionOptions = {}): Session {
  const { json, url } = command.optsWithGlobals<CommonFlags>();
  return new Session({ url, onProgress: json ? undefined : showProgress, watches: false, ...options });
}

/** Prints a result as text or, with `--json`, as its envelope, and sets the exit code. */
export function print(
  command: Command,
  tool: Pick<Declaration, "render" | "hasFailed">,
  envelope: Envelope<object>,
): void {
  const { json } = command.optsWithGlobals<CommonFlags>();
  const stream = json || envelope.status === "ok" ? process.stdout : process.stderr;
  stream.write(`${json ? inertJson(envelope) : renderEnvelope(tool, envelope)}\n`);
  if (envelope.status === "error" || tool.hasFailed?.(envelope)) process.exitCode = EXIT.failed;
}
