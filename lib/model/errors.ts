import type { DeliveredNotice } from "./notices.ts";

/** Every error code, with the HTTP status that REST gives it. */
export const ERROR_STATUS = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  ambiguous: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
} as const;
export type ErrorCode = keyof typeof ERROR_STATUS;

export type Success<Result = unknown> = {
  status: "ok";
  project?: string;
  warnings?: string[];
  notices?: DeliveredNotice[];
} & Result;
export type Failure = { status: "error"; code: ErrorCode; error: string; [detail: string]: unknown };
export type Envelope<Result = unknown> = Success<Result> | Failure;

/** A failure that the caller can act on. The message says what was wrong and what to do. */
export class HiveError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An unexpected error's own words may hold stored text, so they go to `report` and not to the caller. */
export function toFailure(error: unknown, report: (error: unknown) => void): Failure {
  if (error instanceof HiveError) return { ...error.details, status: "error", code: error.code, error: error.message };
  report(error);
  return {
    status: "error",
    code: "internal",
    error: "Something went wrong inside Kairos Hive. Its log has the cause.",
  };
}

/** The result inside an envelope; a failure is thrown. */
export function unwrap<Result>(envelope: Envelope<Result>): Success<Result> {
  if (envelope.status === "ok") return envelope as Success<Result>;
  const { status: _status, code, error, ...details } = envelope as Failure;
  throw new HiveError(code, error, details);
}
