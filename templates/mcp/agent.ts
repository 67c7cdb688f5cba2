import type { JsonObject, Message, Participant, Reply } from "tausim";

interface Loan {
  id: string;
  bookId: string;
  due: string;
  onHold: boolean;
}

const use = (name: string, args: JsonObject): Reply => ({ toolCalls: [{ name, arguments: args }] });

/** The latest result of each tool, by its name. */
function resultsIn(messages: readonly Message[]) {
  const results = messages.flatMap((one) =>
    one.role === "tool" && !one.error ? [[one.name, JSON.parse(one.content)]] : [],
  );
  return Object.fromEntries(results) as {
    find_member?: { id: string };
    find_book?: { id: string; title: string };
    list_loans?: Loan[];
    renew_loan?: Loan;
  };
}

function respond(messages: readonly Message[]): Reply {
  const last = messages.at(-1);
  const { find_member: member, find_book: book, list_loans: loans, renew_loan: renewed } = resultsIn(messages);
  if (last?.role === "tool") {
    if (last.error) return `I cannot do that. ${last.content}`;
    if (last.name === "renew_loan") return `I have renewed it. It is now due on ${renewed?.due}. Anything else?`;
    if (last.name === "place_hold") return "I have placed the hold. Anything else?";
  }

  const heard = messages.flatMap(({ role, content }) => (role === "user" && content ? [content] : []));
  const email = heard.at(-1)?.match(/[\w.+-]+@[\w.-]+\w/)?.[0];
  if (!member) return email ? use("find_member", { email }) : "What is your email address?";
  if (!loans) return use("list_loans", { memberId: member.id });

  const [, wish, title] = heard.map((text) => /\b(renew|hold)\b.*"(.+?)"/i.exec(text)).findLast(Boolean) ?? [];
  if (!title) return 'I can renew a book or place a hold on one. Please name it in quotes, as in: renew "A Title".';
  if (book?.title.toLowerCase() !== title.toLowerCase()) return use("find_book", { title });

  const agreed = last?.role === "user" && /^yes\b/i.test(last.content ?? "");
  if (wish?.toLowerCase() === "hold") {
    if (agreed) return use("place_hold", { memberId: member.id, bookId: book.id });
    return `I will place a hold on ${book.title} (${book.id}). Shall I proceed?`;
  }
  const loan = loans.find(({ bookId }) => bookId === book.id);
  if (!loan) return "I cannot renew a book that you do not have on loan.";
  if (loan.onHold) return "I cannot renew that book, because another member is waiting for it.";
  return agreed ? use("renew_loan", { loanId: loan.id }) : `I will renew loan ${loan.id}. Shall I proceed?`;
}

/** Rules in place of a model, so that the domain runs without a key. */
export const referenceAgent = (): Participant => ({ respond: ({ messages }) => respond(messages) });
