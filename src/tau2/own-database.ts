import { isJsonObject, type Json } from "../base/json.js";

/** Forks have no common name for the field: `db_path`, `userDbFile`, `database` and `agent_data` all fit. */
const NAMES_A_DATABASE = /(^|_)(db|database)(_?(path|file|filename|dir|folder))?$|^(agent|user)_data$/;
/** These hold rows and calls, whose fields may have any name. */
const DOMAIN_CONTENT = ["agent_data", "user_data", "evaluation_criteria", "tausim"];

/** Where a task names a database of its own, as those of some forks of τ²-bench do. */
export function ownDatabaseField(task: Json): string | undefined {
  for (const [key, value] of isJsonObject(task) ? Object.entries(task) : []) {
    const isPath = typeof value === "string" && value !== "";
    if (isPath && NAMES_A_DATABASE.test(key.replace(/(?<=[a-z])[A-Z]/g, "_$&").toLowerCase())) return key;
    const inner = DOMAIN_CONTENT.includes(key) ? undefined : ownDatabaseField(value);
    if (inner) return `${key}.${inner}`;
  }
  return undefined;
}
