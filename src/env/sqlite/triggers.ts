import type Database from "better-sqlite3";
import { quote } from "../tables.js";

const QUOTED_OR_COMMENT = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--.*|\/\*[\s\S]*?\*\//g;
/** `begin` may also be the name of a column, so a statement must follow it. */
const PARTS =
  /^(?<head>.*?)(?:\bWHEN\b(?<condition>.*?))?\bBEGIN\s+(?<body>(?:INSERT|UPDATE|DELETE|REPLACE|SELECT|WITH|VALUES)\b.*)END/dis;

function partsOf(trigger: string) {
  const bare = trigger.replace(QUOTED_OR_COMMENT, (text) => " ".repeat(text.length));
  const found = PARTS.exec(bare)?.indices?.groups;
  const [head, condition, body] = [found?.head, found?.condition, found?.body].map((at) => at && trigger.slice(...at));
  return { head, condition: condition ?? "1", body };
}

/**
 * The seed's own triggers, rewritten to fire only for a call's writes: a changeset already holds what they did.
 * The store needs recursive triggers, so each is also kept from firing for a row while it is at work on that row.
 */
export class SeedTriggers {
  private readonly atWork = new Set<string>();

  /** Changesets write only to `tables`, so triggers on views and other tables stay as they are. */
  constructor(sqlite: Database.Database, tables: readonly string[]) {
    const { atWork } = this;
    sqlite.function("tausim_enter", (firing: string) => Number(!atWork.has(firing) && Boolean(atWork.add(firing))));
    sqlite.function("tausim_leave", (firing: string) => Number(atWork.delete(firing)));
    const triggers = sqlite
      .prepare<[string], { name: string; sql: string; id: number }>(
        `SELECT name, sql, rowid AS id FROM sqlite_schema
         WHERE type = 'trigger' AND tbl_name COLLATE NOCASE IN (SELECT value FROM json_each(?)) ORDER BY rowid`,
      )
      .all(JSON.stringify(tables));
    for (const { name, sql, id } of triggers) {
      const { head = "", condition, body } = partsOf(sql);
      const isUpdate = /\bUPDATE\b/i.test(head.replace(QUOTED_OR_COMMENT, " "));
      const firing = `'${id}:' || old.rowid`;
      const [enter, leave] = isUpdate ? [`tausim_enter(${firing})`, `SELECT tausim_leave(${firing});`] : ["1", ""];
      sqlite.exec(
        `DROP TRIGGER ${quote(name)};
         ${head} WHEN CASE WHEN tausim_recording() AND (${condition}) THEN ${enter} END BEGIN ${body} ${leave} END`,
      );
    }
  }

  /** A trigger that failed or ignored its row never came to its end. */
  beginStatement(): void {
    if (this.atWork.size > 0) this.atWork.clear();
  }
}
