import type { Envelope } from "../../model/errors.ts";

export type ReportProgress = (progress: number, total: number, message: string) => void;

export interface CallOptions {
  /** The characters of JSON that the result may take. */
  budget?: number;
  /** Given only when the client asked to hear of progress. */
  report?: ReportProgress;
}

/** How a transport runs a tool. */
export type CallTool<T> = (tool: T, args: unknown, options: CallOptions) => Promise<Envelope<object>>;
