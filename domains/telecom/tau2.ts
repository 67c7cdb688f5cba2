import { z } from "zod";
import { InputError, type JsonObject, type SeedRows, type Tau2Mapping } from "../../src/define.js";
import { DEFAULT_APPS, DEFAULT_COVERAGE } from "./handset.js";
import { ONLY_ROW, type schema, TECHNOLOGIES } from "./schema.js";
import { apnSettings } from "./tools/phone-actions.js";

const STORES = { agent: "db.toml", user: "user_db.toml" };

// Only the nesting is checked here. Loading the rows checks every field against its column.
const fields = z.looseObject({});
const dateTime = z
  .string()
  .transform((text) => (text.includes(":") ? text.replace("T", " ").slice(0, 19) : `${text} 00:00:00`))
  .nullish();

const carrierStore = z.strictObject({
  plans: z.array(fields),
  devices: z.array(fields.extend({ activation_date: dateTime, last_esim_transfer_date: dateTime })),
  lines: z.array(fields.extend({ line_id: z.string() })),
  customers: z.array(
    fields.extend({
      customer_id: z.string(),
      address: fields,
      payment_methods: z.array(fields).default([]),
      line_ids: z.array(z.string()).default([]),
      bill_ids: z.array(z.string()).default([]),
      created_at: dateTime,
    }),
  ),
  bills: z.array(fields.extend({ bill_id: z.string(), line_items: z.array(fields).default([]) })),
});

const phoneStore = z.strictObject({
  device: fields
    .extend({
      active_apn_settings: apnSettings.prefault({}),
      vpn_details: z.record(z.string(), z.string().nullable()).nullish(),
      app_statuses: z.record(z.string(), z.object({ permissions: fields.prefault({}) })).optional(),
    })
    .prefault({}),
  surroundings: fields
    .extend({ signal_strength: z.record(z.string(), z.string()).default({}), payment_request: fields.nullish() })
    .prefault({}),
});

function parse<Store extends z.ZodType>(store: Store, data: JsonObject, file: string): z.output<Store> {
  const parsed = store.safeParse(data);
  if (parsed.success) return parsed.data;
  const fix = "Correct the field, or restore the file from τ²-bench.";
  throw new InputError(
    parsed.error.issues.map(({ path, message }) => ({ file, field: path.join("."), problem: message, fix })),
  );
}

function carrierRows({ plans, devices, lines, customers, bills }: z.output<typeof carrierStore>) {
  const owners = new Map(customers.flatMap((customer) => customer.line_ids.map((id) => [id, customer.customer_id])));
  // Tools list a customer's lines and bills in row order.
  const listed = customers.flatMap((customer) => [...customer.line_ids, ...customer.bill_ids]);
  const places = new Map(listed.map((id, place) => [id, place]));
  const placeOf = (id: string) => places.get(id) ?? listed.length;
  return {
    plans,
    devices,
    customers: customers.map(({ address, payment_methods: _, line_ids: __, bill_ids: ___, ...customer }) => ({
      ...customer,
      ...address,
    })),
    paymentMethods: customers.flatMap(({ customer_id, payment_methods }) =>
      payment_methods.map((method, position) => ({ customer_id, position, ...method })),
    ),
    lines: lines
      .toSorted((a, b) => placeOf(a.line_id) - placeOf(b.line_id))
      .map((line) => ({ ...line, customer_id: owners.get(line.line_id) ?? null })),
    bills: bills.toSorted((a, b) => placeOf(a.bill_id) - placeOf(b.bill_id)).map(({ line_items: _, ...bill }) => bill),
    billItems: bills.flatMap(({ bill_id, line_items }) =>
      line_items.map((item, position) => ({ bill_id, position, ...item })),
    ),
  };
}

function phoneRows(store: z.output<typeof phoneStore>) {
  const { active_apn_settings, vpn_details: vpn, app_statuses, ...device } = store.device;
  const { signal_strength, payment_request, ...surroundings } = store.surroundings;
  const id = ONLY_ROW;
  return {
    phone: [
      {
        id,
        ...device,
        ...(vpn?.server_address && { vpn_server_address: vpn.server_address }),
        ...(vpn?.protocol && { vpn_protocol: vpn.protocol }),
        ...(vpn?.server_performance && { vpn_performance: vpn.server_performance }),
      },
    ],
    apn: [{ id, ...active_apn_settings }],
    apps: app_statuses
      ? Object.entries(app_statuses).map(([app_name, { permissions }]) => ({ app_name, ...permissions }))
      : DEFAULT_APPS,
    surroundings: [{ id, ...surroundings }],
    coverage: TECHNOLOGIES.map((technology) => ({
      technology,
      signal: signal_strength[technology] ?? DEFAULT_COVERAGE[technology],
    })),
    paymentRequest: payment_request ? [{ id, ...payment_request }] : [],
  };
}

export const tau2: Tau2Mapping<typeof schema> = {
  variants: ["telecom-workflow"],
  stores: STORES,
  rows({ agent, user }) {
    const rows: SeedRows = {
      ...carrierRows(parse(carrierStore, agent, STORES.agent)),
      ...phoneRows(parse(phoneStore, user, STORES.user)),
    };
    return rows;
  },
  policy(read, { name, solo }) {
    const suffix = solo ? "_solo" : "";
    const support = name === "telecom-workflow" ? `tech_support_workflow${suffix}.md` : "tech_support_manual.md";
    const tagged = (tag: string, file: string) => `<${tag}>\n${read(file)}\n</${tag}>`;
    return `${tagged("main_policy", `main_policy${suffix}.md`)}\n${tagged("tech_support_policy", support)}`;
  },
};
