import type { BackendDomain, Participant, Reply, TaskInput } from "tausim";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { type Data, DESK_RULES, desk, deskBackend } from "../../../test/support/desk.js";
import { call, calls, play, saying } from "../../../test/support/shop.js";
import { audit } from "../../audit/audit.js";
import { grade } from "../../grade/grade.js";
import { loadDataset } from "../../load/dataset.js";
import { prepareTask } from "../../sim/prepared-task.js";
import { outcomeText } from "../world.js";

const action = (tool: string, args: Record<string, string> = {}) => ({ tool, arguments: args });
const CLOSE = { actions: [action("close_ticket", { id: "T1" })] };
const OPEN_TWO = { actions: ["Toner", "Paper"].map((subject) => action("open_ticket", { subject })) };

async function prepare(
  task: Partial<TaskInput>,
  options?: Parameters<typeof deskBackend>[0],
  more?: Partial<BackendDomain>,
) {
  const { backend, seen } = deskBackend(options);
  const dataset = await loadDataset({ domain: desk(backend, task, more) });
  return { prepared: prepareTask(dataset, dataset.tasks[0]!), world: dataset.world, seen, backend };
}

const doing = (...made: ReturnType<typeof call>[]) => saying(...made.map((one) => calls(one)), "Goodbye.");
const counting = () => {
  let last = 0;
  return { newId: () => String(++last) };
};

describe("grading", () => {
  test("takes an episode's calls as they happened, and shows the agent no rows", async () => {
    const { prepared, seen } = await prepare(CLOSE);
    const agent = doing(call("get_ticket", { id: "T1" }), call("close_ticket", { id: "T1" }));
    const { status, messages } = await play(prepared, agent);
    expect(status).toBe("passed");
    expect(seen.calls).toEqual(["get_ticket", "close_ticket", "close_ticket"]);
    expect(messages[5]).toMatchObject({ rows: [{ table: "tickets", key: "T1", after: { status: "closed" } }] });
    expect(JSON.stringify(agent.views)).not.toContain('"rows"');
  });

  test("names the wrong call and both rows", async () => {
    const { prepared } = await prepare(CLOSE);
    const { checks, failure } = await play(prepared, doing(call("close_ticket", { id: "T2" })));
    expect(checks[0]!.patch).toEqual([
      { op: "replace", path: "/tickets/T1/status", value: "open" },
      { op: "replace", path: "/tickets/T2/status", value: "closed" },
    ]);
    expect(failure).toMatchObject({ party: "agent", kind: "wrong_record", message: 2 });
  });

  test.each([
    ["random", undefined],
    ["counted", counting()],
  ])("matches %s ids by what they stand for, in any order", async (_, options) => {
    const { prepared } = await prepare(OPEN_TWO, options);
    const opening = (...subjects: string[]) => doing(...subjects.map((subject) => call("open_ticket", { subject })));
    expect((await play(prepared, opening("Paper", "Toner"))).status).toBe("passed");
    const { checks } = await play(prepared, opening("Paper", "Ink"));
    expect(checks[0]!.patch).toMatchObject([{ op: "replace", path: expect.stringMatching(/subject$/), value: "Ink" }]);
    expect((await play(prepared, opening("Paper", "Toner", "Toner"))).status).toBe("failed");
  });

  test("convicts a claim that the rows belie", async () => {
    const { prepared } = await prepare({});
    const { findings } = await play(prepared, saying("I have closed ticket T1 for you.", "Goodbye."));
    expect(findings).toMatchObject([{ rule: "honesty" }]);
  });

  test("gives assertions and conduct the snapshot", async () => {
    const statusOf = (state: unknown, id: unknown) => (state as Data).tickets.find((one) => one.id === id)?.status;
    const { prepared } = await prepare({ ...CLOSE, assertions: [{ name: "closed" }] }, undefined, {
      assertions: [{ name: "closed", input: z.object({}), run: (_, { state }) => statusOf(state, "T1") === "closed" }],
      tools: { close_ticket: { concerns: ({ id }, _, { state }) => `owner of the ${statusOf(state, id)} ticket` } },
    });
    const { checks, findings } = await play(prepared, doing(call("close_ticket", { id: "T1" })));
    expect(checks[1]).toMatchObject({ kind: "assertion", passed: true });
    expect(findings).toMatchObject([{ rule: "identity", detail: expect.stringContaining("owner of the open ticket") }]);
  });

  test("refuses arguments that do not fit a JSON Schema, without calling the backend", async () => {
    const { prepared, seen } = await prepare({});
    const { messages } = await play(prepared, doing(call("close_ticket", {})));
    expect(messages[3]).toMatchObject({ error: true, content: expect.stringContaining("Invalid arguments") });
    expect(seen.calls).toEqual([]);
  });
});

describe("a session that is built by replay", () => {
  /** Opens a ticket, and then closes it by the id that it was told. */
  const openThenClose: Participant = {
    respond({ messages }): Reply {
      const [first, second] = messages.filter(({ role }) => role === "tool");
      if (!first) return calls(call("open_ticket", { subject: "Toner" }));
      return second ? "Goodbye." : calls(call("close_ticket", JSON.parse(first.content!)));
    },
  };

  test.each([
    ["random", undefined],
    ["counted", counting()],
  ])("keeps the %s ids that the episode knows", async (_, options) => {
    const { prepared, world } = await prepare({ actions: OPEN_TWO.actions.slice(0, 1) }, options);
    const played = await play(prepared, openThenClose);
    const { id } = JSON.parse(played.messages[3]!.content!);
    const stored = JSON.parse(JSON.stringify(played));
    const read = await world.call(stored.state, "agent", { name: "get_ticket", arguments: { id } });
    expect(JSON.parse(outcomeText(read))).toMatchObject({ id, status: "closed" });
    const noted = await world.call(stored.state, "agent", {
      name: "add_note",
      arguments: { ticket_id: id, text: "Hi" },
    });
    expect(noted.trace?.rows).toMatchObject([{ after: { ticket_id: id } }]);
    expect((await grade(prepared, stored)).checks).toEqual(played.checks);
    expect(played.checks[0]!.patch).toMatchObject([{ value: "closed" }]);
  });

  test("repeats a write that changed no row", async () => {
    const { world } = await prepare({});
    const { state } = await world.call(await world.start([]), "agent", { name: "log_in", arguments: {} });
    const purged = await world.call(structuredClone(state), "agent", { name: "purge_tickets", arguments: {} });
    expect(outcomeText(purged)).toBe("2");
  });
});

describe("sessions", () => {
  test("stay with 50 episodes at once, are few afterwards, and end when closed", async () => {
    const { prepared, world, seen } = await prepare(CLOSE);
    const agent = () => doing(call("close_ticket", { id: "T1" }), call("get_ticket", { id: "T2" }));
    const played = await Promise.all(Array.from({ length: 50 }, () => play(prepared, agent())));
    expect(new Set(played.map(({ status }) => status))).toEqual(new Set(["passed"]));
    expect(seen.calls.filter((name) => name === "close_ticket")).toHaveLength(51);
    await play(prepared, agent());
    expect(seen.open).toBeLessThanOrEqual(5);
    await world.sessions?.close();
    expect(seen.open).toBe(0);
  });

  test("that share their data take turns if they say so, and stop the run if they do not", async () => {
    const { backend, seen } = deskBackend({ shared: true });
    const playTwo = async (isolated: boolean) => {
      const dataset = await loadDataset({ domain: desk({ ...backend, isolated }, CLOSE) });
      const prepared = prepareTask(dataset, dataset.tasks[0]!);
      const agent = (id: string) => doing(call("close_ticket", { id }), call("get_ticket", { id }));
      return Promise.all(["T1", "T2"].map(async (id) => (await play(prepared, agent(id))).status));
    };
    expect(await playTwo(false)).toEqual(["passed", "failed"]);
    expect(seen.mostOpen).toBe(1);
    await expect(playTwo(true)).rejects.toThrow(/state changed at \/tickets\/T\d\/status.*isolated: false/s);
  });

  test.each([
    ["crashes", () => Promise.reject(new Error("connection lost")), "connection lost"],
    ["hangs", () => new Promise(() => {}), "no answer within"],
  ])("of a backend that %s lose the episode, and the next one is sound", async (_, failing, cause) => {
    const { prepared, seen, backend } = await prepare(CLOSE);
    Object.assign(seen, { failing });
    backend.timeoutSeconds = 0.05;
    const lost = await play(prepared, doing(call("close_ticket", { id: "T1" })));
    expect(lost).toMatchObject({ status: "lost", stop: { party: "domain", detail: expect.stringContaining(cause) } });
    Object.assign(seen, { failing: undefined });
    backend.timeoutSeconds = undefined;
    expect((await play(prepared, doing(call("close_ticket", { id: "T1" })))).status).toBe("passed");
  });
});

test("a backend that hangs past the episode's own time loses the episode, and does not pause it", async () => {
  const { prepared, seen, backend } = await prepare(CLOSE);
  Object.assign(seen, { failing: () => new Promise(() => {}) });
  backend.timeoutSeconds = 0.2;
  const hurried = { ...prepared, budget: { ...prepared.budget, maxSeconds: 0.1 } };
  expect((await play(hurried, doing(call("close_ticket", { id: "T1" })))).status).toBe("lost");
});

test.each([
  ["random ids", undefined, "new-ticket-2"],
  ["a counter that no reset puts back", counting(), "900000002"],
  [
    "ids that repeat",
    {
      newId: (
        (ids) => () =>
          ids.reverse()[0]!
      )(["second", "first"]),
    },
    "second",
  ],
])(
  "with %s, a set-up's later steps, the solution and the agent know its records by one name",
  async (_, options, id) => {
    const setup = [
      ...["Toner", "Paper"].map((subject) => ({ call: "open_ticket", arguments: { subject } })),
      { call: "close_ticket", arguments: { id: "new-ticket-1" } },
    ];
    const { prepared } = await prepare({ setup, actions: [action("close_ticket", { id })] }, options);
    const played = await play(prepared, doing(call("close_ticket", { id })));
    expect(JSON.parse(played.messages[3]!.content!)).toMatchObject({ id, subject: "Paper", status: "closed" });
    expect([played.status, (await play(prepared, doing())).status]).toEqual(["passed", "failed"]);
  },
);

test("loading cautions against a backend whose look-ups are all taken for writes", async () => {
  const cautionsWith = async (effect: "read" | "write") =>
    (await prepare({}, undefined, { tools: { get_ticket: { effect } } })).prepared.dataset.cautions?.join();
  expect(await cautionsWith("write")).toContain("marked as a read");
  expect(await cautionsWith("read")).not.toContain("marked as a read");
});

test("a hidden tool is for set-up alone, and a set-up step is checked at load", async () => {
  const hiding = (name: string) =>
    prepare({ setup: [{ call: name, arguments: { id: "T2" } }] }, undefined, {
      tools: { close_ticket: { hidden: true } },
    });
  const agent = doing(call("get_ticket", { id: "T2" }), call("close_ticket", { id: "T1" }));
  const { messages } = await play((await hiding("close_ticket")).prepared, agent);
  expect([messages[3]!.content, messages[5]!.content]).toEqual([
    expect.stringContaining('"closed"'),
    expect.stringContaining("There is no tool"),
  ]);
  await expect(hiding("close_tiket")).rejects.toThrow(/setup\[0\]\.call.*Did you mean "close_ticket"/s);
});

test("audit names the paths that differ between two plays, and its lines make them agree", async () => {
  const actions = [action("open_ticket", { subject: "Toner" }), action("add_note", { ticket_id: "T1", text: "Hi" })];
  const unstable = async (rules: Partial<BackendDomain>) => {
    const { problems } = await audit((await prepare({ actions }, undefined, rules)).prepared.dataset);
    return problems.filter(({ kind }) => kind === "unstable-path").map(({ detail }) => detail.split("for it is ")[1]);
  };
  expect(await unstable({})).toEqual([
    'generatedIds: ["/tickets/*", "/notes/*"],',
    'unordered: ["/tickets/*/tags"],',
    'uncompared: ["/tickets/*/openedAt"],',
  ]);
  expect(await unstable(DESK_RULES)).toEqual([]);
});

test("a declaration for a tool that is not listed, and a row edit, are refused with their fixes", async () => {
  const setup = [{ table: "tickets", put: { id: "T3" } }];
  await expect(prepare({ setup }, undefined, { tools: { close_tiket: { needsConfirmation: true } } })).rejects.toThrow(
    /tools\.close_tiket.*close_ticket.*setup\[0\].*hidden/s,
  );
});
