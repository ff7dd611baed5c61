import type { Send } from "../../indexing/upload/send.ts";
import { messageOf } from "../../model/errors.ts";
import { uploadReport } from "../../tools/changes/upload-report.ts";

/** What a job says of its branch's changes. Without `tests`, the report could not be had and `lines` say why. */
export interface JobChanges {
  lines: string[];
  tests?: string[];
}

/** The index has been written by now, so a failure here does not fail the job. */
export async function readJobChanges(send: Send, upload_id: number): Promise<JobChanges> {
  try {
    const first = await send(uploadReport, { upload_id });
    const tests = first.tests.map(({ source_path }) => source_path);
    for (let { cursor } = first; cursor && tests.length < first.totals.tests; ) {
      const page = await send(uploadReport, { upload_id, cursor });
      tests.push(...page.tests.map(({ source_path }) => source_path));
      cursor = page.cursor;
    }
    const warnings = (first.warnings ?? []).map((warning) => `Warning: ${warning}`);
    return { lines: [...uploadReport.render(first).split("\n"), ...warnings], tests };
  } catch (error) {
    return { lines: [`There is no report on the changes. ${messageOf(error)}`] };
  }
}
