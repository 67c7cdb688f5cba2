import Database from "better-sqlite3";
import { z } from "zod";
import { defineTool, type Tool, ToolError } from "./tool.js";

/** An article that the agent can search for and read. */
export interface Document {
  id: string;
  title: string;
  text: string;
}

export const SEARCH_TOOL = "search_documents";
export const READ_TOOL = "read_document";

const MOST_TERMS = 32;
const TITLE_WEIGHT = 4;
const EXCERPT_WORDS = 18;

const headingOf = ({ id, title }: Omit<Document, "text">): string => `${id}: ${title}`;
export const documentText = (document: Document): string => `${headingOf(document)}\n\n${document.text}`;

function indexOf(documents: readonly Document[]) {
  const index = new Database(":memory:");
  index.exec("CREATE VIRTUAL TABLE documents USING fts5(id, title, text, tokenize = 'porter unicode61')");
  const insert = index.prepare("INSERT INTO documents VALUES (?, ?, ?)");
  index.transaction(() => {
    for (const { id, title, text } of documents) insert.run(id, title, text);
  })();
  return index.prepare<[string, number], Document>(
    `SELECT id, title, snippet(documents, 2, '', '', '…', ${EXCERPT_WORDS}) AS text FROM documents
     WHERE documents MATCH ? AND rank MATCH 'bm25(1, ${TITLE_WEIGHT}, 1)' ORDER BY rank LIMIT ?`,
  );
}

/** Any of the words. Each is quoted, so that nothing in a model's query is taken for FTS5's syntax. */
function anyWordOf(query: string): string {
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu))].slice(0, MOST_TERMS);
  return words.map((word) => `"${word}"`).join(" OR ");
}

/** They are async, so that they work in any world and are never run again. */
export function documentTools(documents: readonly Document[]): Tool[] {
  let search: ReturnType<typeof indexOf> | undefined;
  const byId = new Map(documents.map((document) => [document.id, document]));
  return [
    defineTool({
      name: SEARCH_TOOL,
      description: "Search the help centre by keywords. Gives the id, the title and an excerpt of the best matches.",
      effect: "none",
      input: z.strictObject({
        query: z.string(),
        limit: z.int().min(1).max(20).default(8).describe("The most articles to list."),
      }),
      async run({ query, limit }) {
        const words = anyWordOf(query);
        search ??= indexOf(documents);
        const hits = words ? search.all(words, limit) : [];
        return (
          hits.map((hit) => `${headingOf(hit)}\n  ${hit.text.replace(/\s+/g, " ")}`).join("\n") || "No article matches."
        );
      },
    }),
    defineTool({
      name: READ_TOOL,
      description: "Read a whole article of the help centre.",
      effect: "none",
      input: z.strictObject({ id: z.string() }),
      async run({ id }) {
        const document = byId.get(id);
        if (!document) throw new ToolError(`There is no article "${id}". Find its id with ${SEARCH_TOOL}.`);
        return documentText(document);
      },
    }),
  ];
}
