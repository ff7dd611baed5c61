import { pathToFileURL } from "node:url";
import { HiveError, messageOf } from "../../model/errors.ts";
import type { Environment } from "../../model/services.ts";
import type { Database } from "../../stores/libsql/database.ts";
import { openDatabase } from "../../stores/libsql/open.ts";
import { databaseFile, ensureFolder, rememberProject, type StorePlace } from "./place.ts";

/** The databases that one session has open. */
export class Databases {
  readonly #opened = new Map<string, Promise<Database>>();

  constructor(private readonly env: Environment) {}

  get isEmpty(): boolean {
    return this.#opened.size === 0;
  }

  /** That of the database that `LIBSQL_URL` names, else of the store's file. */
  urlOf({ folder }: StorePlace): string {
    return this.env.LIBSQL_URL || pathToFileURL(databaseFile(folder)).href;
  }

  /** A file that was deleted or replaced is opened anew, as the next process would open it. */
  async open(place: StorePlace): Promise<Database> {
    const url = this.urlOf(place);
    const known = this.#opened.get(url);
    const db = await (known ?? this.#connect(url, place));
    if (known && db.driver.isReplaced?.()) {
      if (this.#opened.get(url) === known) this.#opened.delete(url);
      return this.open(place);
    }
    if (!this.env.LIBSQL_URL && !place.isRemembered) {
      rememberProject(place);
      place.isRemembered = true;
    }
    return db;
  }

  #connect(url: string, place: StorePlace): Promise<Database> {
    const connect = async (): Promise<Database> => {
      if (!this.env.LIBSQL_URL) ensureFolder(place.folder);
      return openDatabase({ ...this.env, LIBSQL_URL: url });
    };
    const opening = connect().catch((error: unknown) => {
      this.#opened.delete(url);
      if (error instanceof HiveError) throw error;
      throw new HiveError("unavailable", `The index cannot be opened: ${messageOf(error)}`);
    });
    this.#opened.set(url, opening);
    return opening;
  }
}
