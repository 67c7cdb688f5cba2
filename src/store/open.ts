import { existsSync, readFileSync, statSync } from "node:fs";
import Database from "better-sqlite3";
import { codeOf, InputError } from "../base/errors.js";
import { tryParseJson } from "../base/json.js";
import { APPLICATION_ID, damaged, FORMAT_VERSION, NOT_A_RUN, startOf } from "./format.js";

/** Places in SQLite's header. */
const JOURNAL_MODE_AT = 18;
const APPLICATION_ID_AT = 68;

/** A reader of a larger file checks only the pages that it reads, so that showing one episode stays quick. */
const QUICK_TO_CHECK_BYTES = 32 * 2 ** 20;

/** SQLite checks its own structure, but not the text that it holds. */
const SUSPECT_TEXT = `
  SELECT 'its ' || key AS place, value AS text FROM meta WHERE NOT json_valid(value)
  UNION ALL SELECT 'task ' || id, task FROM tasks WHERE NOT json_valid(task)
  UNION ALL SELECT 'episode ' || id, outline FROM episodes WHERE NOT json_valid(outline)
  UNION ALL SELECT 'episode ' || id, record FROM episodes WHERE NOT json_valid(record)
  UNION ALL SELECT 'the checkpoint of ' || episode, part FROM progress WHERE NOT json_valid(part)
  UNION ALL SELECT 'a label of ' || episode, label FROM labels WHERE NOT json_valid(label)`;

/** A connection reports trouble only when it is first read. */
function connect(source: string | Buffer, readonly = true): Database.Database {
  const sqlite = new Database(source, { readonly });
  try {
    sqlite.pragma("schema_version");
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

function connectToRead(file: string): Database.Database {
  try {
    return connect(file);
  } catch (error) {
    const code = codeOf(error) ?? "";
    if (!/^SQLITE_(READONLY|CANTOPEN)/.test(code)) throw error;
    if (startOf(file, APPLICATION_ID_AT + 4).readUInt32BE(APPLICATION_ID_AT) !== APPLICATION_ID) throw foreign(file);
    // A writer was killed in the middle of a commit, which only a writer can undo.
    if (code === "SQLITE_READONLY_ROLLBACK") connect(file, false).close();
    // A file that is marked as having a log cannot be read in a folder where none can be made.
    else if (!existsSync(`${file}-wal`))
      return connect(readFileSync(file).fill(1, JOURNAL_MODE_AT, JOURNAL_MODE_AT + 2));
    return connect(file);
  }
}

const foreign = (file: string, problem = "is not a run file") => new InputError({ file, problem, fix: NOT_A_RUN });

/** Opens a run file for reading, or says why it is not one that this version can use. Writers ask `thoroughly`. */
export function openChecked(file: string, { thoroughly = false } = {}): Database.Database {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw foreign(file, stats ? "is a folder, not a run file" : "no such run file");
  if (stats.size === 0) throw foreign(file, "is empty, not a run file");
  const sqlite = connectToRead(file);
  try {
    const read = (pragma: string) => sqlite.pragma(pragma, { simple: true });
    if (read("application_id") !== APPLICATION_ID) throw foreign(file);
    const version = Number(read("user_version"));
    if (version > FORMAT_VERSION) {
      const problem = `has format ${version}, which is newer than the ${FORMAT_VERSION} that this tausim reads`;
      throw new InputError({ file, problem, fix: "Upgrade tausim to open it." });
    }
    // SQLite notices missing pages, but fills a partial one with zeros. A log holds the page that is being written.
    if (stats.size % Number(read("page_size")) !== 0 && !existsSync(`${file}-wal`))
      throw damaged(file, "its end is cut off");
    read("cell_size_check = ON");
    const health = thoroughly || stats.size <= QUICK_TO_CHECK_BYTES ? String(read("integrity_check(1)")) : "ok";
    if (health !== "ok") throw damaged(file, health.replace(/^\*.*\n/, ""));
    if (!sqlite.prepare("SELECT 1 FROM meta WHERE key = 'header'").get()) throw damaged(file, "it has no header");
    if (!thoroughly) return sqlite;
    for (const { place, text } of sqlite.prepare<[], { place: string; text: string }>(SUSPECT_TEXT).all()) {
      // SQLite also objects to sound JSON that is nested very deeply.
      if (tryParseJson(text) === undefined) throw damaged(file, `${place} cannot be read`);
    }
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}
