import type { Envelope } from "../../model/errors.ts";

export type ReportProgress = (progress: number, total: number, message: string) => void;

/** How a door runs a tool. `report` is given only when the client asked to hear of progress. */
export type CallTool<T> = (tool: T, args: unknown, report?: ReportProgress) => Promise<Envelope<object>>;
