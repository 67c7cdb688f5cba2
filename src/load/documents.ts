import { readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { z } from "zod";
import { InputError } from "../base/errors.js";
import { type Document, documentTools } from "../env/documents.js";
import { parseWith } from "../input/parse.js";
import { readTable } from "../input/table.js";
import { readText } from "../input/text.js";
import { type DomainSource, pathFrom } from "./source.js";

const COLUMNS = ["id", "title", "text"];
const cell = z.union([z.string().trim().min(1), z.number()]).transform(String);
const rowSchema = z.object({ id: cell, title: cell, text: cell });

const MARKDOWN = /\.(?:md|mdx|markdown)$/i;
const FRONT_MATTER = /^---\n(.*?)\n---\n/s;
const HEADING = /^#+ +(.+)\n?/;

/** Its title is that of its front matter, its opening heading or else its file. */
function articleIn(folder: string, name: string): Document {
  const id = name.replace(MARKDOWN, "").replaceAll(sep, "/").normalize();
  const whole = readText(join(folder, name))
    .replace(/[ \t]+$/gm, "")
    .trimStart();
  const [matter = "", fields = ""] = FRONT_MATTER.exec(whole) ?? [];
  const body = whole.slice(matter.length).trim();
  const named = /^title: *["']?(.+?)["']?$/m.exec(fields)?.[1];
  const [heading = "", headed = id] = (named === undefined && HEADING.exec(body)) || [];
  return { id, title: named ?? headed, text: body.slice(heading.length).trim() };
}

async function documentsAt(path: string): Promise<Document[]> {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    const names = readdirSync(path, { recursive: true, encoding: "utf8" });
    const isHidden = (name: string) => name.split(sep).some((part) => part.startsWith("."));
    return names
      .filter((name) => MARKDOWN.test(name) && !isHidden(name))
      .sort()
      .map((name) => articleIn(path, name));
  }
  const { rows } = await readTable(path, { columns: COLUMNS, required: COLUMNS });
  return rows.map(({ cells, line }) => parseWith(rowSchema, cells, { file: path, line }));
}

async function documentsOf({ domain: { documents = [] }, folder, file }: DomainSource): Promise<Document[]> {
  const found =
    typeof documents === "string"
      ? await documentsAt(pathFrom(folder, documents))
      : parseWith(z.array(rowSchema), documents, { file, field: "documents" });
  const refuse = (problem: string, fix: string) => new InputError({ file, field: "documents", problem, fix });
  if (found.length === 0)
    throw refuse("there are none", "Name a folder of .md files, or rows with an id, a title and a text.");
  const ids = new Set<string>();
  const twice = found.find(({ id }) => ids.has(id) || !ids.add(id));
  if (twice) throw refuse(`two have the id "${twice.id}"`, "Rename or remove one.");
  return found;
}

/** The domain with its documents as rows, and with the tools that search and read them. */
export async function withDocuments(source: DomainSource): Promise<DomainSource> {
  const { domain } = source;
  if (domain.documents === undefined) return source;
  const documents = await documentsOf(source);
  return { ...source, domain: { ...domain, documents, tools: [...domain.tools, ...documentTools(documents)] } };
}
