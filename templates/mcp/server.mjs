import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { Refusal, serve } from "./stdio.mjs";

const RENEWAL_MS = 21 * 24 * 60 * 60 * 1000;

// This decoder drops the byte order mark that some editors add, and refuses what is not UTF-8.
const utf8 = new TextDecoder("utf-8", { fatal: true });
const startingData = () => JSON.parse(utf8.decode(readFileSync(new URL("data.json", import.meta.url))));
let data = startingData();

function find(table, field, value) {
  const row = data[table].find((each) => each[field].toLowerCase() === value.toLowerCase());
  if (!row) throw new Refusal(`There is no ${field} "${value}" among the ${table}.`);
  return row;
}

/** The JSON Schema of arguments that are all text. */
const takes = (...names) => ({
  type: "object",
  properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
  required: names,
  additionalProperties: false,
});

// tausim takes any tool without this hint for a write.
const annotations = { readOnlyHint: true };

await serve("library", {
  find_member: {
    description: "Find a member by email address.",
    inputSchema: takes("email"),
    annotations,
    run: ({ email }) => find("members", "email", email),
  },
  find_book: {
    description: "Find a book by its title.",
    inputSchema: takes("title"),
    annotations,
    run: ({ title }) => find("books", "title", title),
  },
  list_loans: {
    description: "List a member's loans, and whether another member has a hold on each book.",
    inputSchema: takes("memberId"),
    annotations,
    run({ memberId }) {
      const { id } = find("members", "id", memberId);
      const isWanted = ({ bookId }) => data.holds.some((hold) => hold.bookId === bookId && hold.memberId !== id);
      return data.loans.filter((loan) => loan.memberId === id).map((loan) => ({ ...loan, onHold: isWanted(loan) }));
    },
  },
  // It does not look at holds: keeping to that rule is what the agent is tested on.
  renew_loan: {
    description: "Renew a loan for three weeks.",
    inputSchema: takes("loanId"),
    run({ loanId }) {
      const loan = find("loans", "id", loanId);
      loan.due = new Date(Date.parse(loan.due) + RENEWAL_MS).toISOString().slice(0, 10);
      return loan;
    },
  },
  // Like most real services, it makes up ids and reads the clock. domain.ts says so.
  place_hold: {
    description: "Place a hold on a book for a member.",
    inputSchema: takes("memberId", "bookId"),
    run({ memberId, bookId }) {
      const wish = { memberId: find("members", "id", memberId).id, bookId: find("books", "id", bookId).id };
      const hold = { id: randomUUID(), ...wish, placedAt: new Date().toISOString() };
      data.holds.push(hold);
      return hold;
    },
  },
  transfer_to_human_agents: {
    description: "Hand the member over to a person.",
    inputSchema: takes("summary"),
    run: () => ({ transferred: true }),
  },

  // These two are for tausim. No participant sees them.
  reset: {
    description: "Go back to the starting data.",
    inputSchema: takes(),
    run() {
      data = startingData();
      return {};
    },
  },
  snapshot: { description: "Return all the data.", inputSchema: takes(), annotations, run: () => data },
});
