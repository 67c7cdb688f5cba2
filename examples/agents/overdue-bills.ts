// Rules in place of a model, so that the examples run without a key. They collect a telecom customer's overdue bills,
// and can do nothing else.

/** Something to say, or a tool to call. It is answered with the customer's words or the tool's result. */
export type Move = string | { name: string; arguments: Record<string, string> };
export type Conversation = Generator<Move, never, string>;

interface Bill {
  bill_id: string;
  status: string;
  total_due: number;
}

function* collectBills(): Generator<Move, string, string> {
  const phone_number = (yield "What is your phone number?").match(/\d{3}-\d{3}-\d{4}/)?.[0] ?? "";
  const customer = yield { name: "get_customer_by_phone", arguments: { phone_number } };
  if (customer.startsWith("Error")) return "I cannot find your account.";
  const { customer_id } = JSON.parse(customer);
  const bills: Bill[] = JSON.parse(yield { name: "get_bills_for_customer", arguments: { customer_id } });
  for (const { bill_id, total_due } of bills.filter(({ status }) => status === "Overdue")) {
    yield { name: "send_payment_request", arguments: { customer_id, bill_id } };
    yield `Bill ${bill_id} comes to $${total_due.toFixed(2)}. Please accept the payment request on your phone.`;
    const bill: Bill = JSON.parse(yield { name: "get_details_by_id", arguments: { id: bill_id } });
    if (bill.status !== "Paid") return `Bill ${bill_id} is still unpaid.`;
  }
  return "No bill is overdue now.";
}

/** The first `next()` gives the first move, and each later one takes the answer to the move before. */
export function* conversation(): Conversation {
  yield `${yield* collectBills()} Is there anything else?`;
  for (;;) yield "I cannot help with that. Is there anything else?";
}
