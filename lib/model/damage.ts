import { HiveError } from "./errors.ts";

/** A store has come upon data that it cannot have written. */
export class DamagedDatabase extends HiveError {
  /** `suspects` are tables, where the fault is known to lie in one of those. */
  constructor(readonly suspects: string[] = []) {
    super("unavailable", "The database is damaged. `kairos doctor` says where, and mends what it can.");
  }
}

/** What a repair found. */
export interface Damage {
  /** The indexes that are being made again from the stored files. */
  indexes: string[];
  /** Whether the stored files were damaged too, so that every ref has to be ingested again. */
  lost_code: boolean;
  /** The damaged tables that nothing else can restore. They are as they were found. */
  beyond_repair: string[];
}

export function describeDamage({ indexes, lost_code, beyond_repair }: Damage): string {
  const rebuilt = indexes.length > 0 && `Damaged indexes (${indexes.join(", ")}) are rebuilt from the stored files.`;
  return [
    "The database was damaged.",
    lost_code ? "Its copy of the code was emptied: `kairos ingest` restores each ref." : rebuilt,
    beyond_repair.length > 0
      ? `These tables cannot be mended: ${beyond_repair.join(", ")}. Restore a backup, or import an export.`
      : "Tasks, memory, wells and tokens are whole.",
  ]
    .filter(Boolean)
    .join(" ");
}
