import { expect, test } from "vitest";
import { scrubberFor, withSecretsHidden } from "./secrets.js";

test.each([
  ["https://ada:pw@host/a?mode=fast&api_key=k1&code=k2", "https://*@host/a?mode=fast&api_key=*&code=*"],
  ["https://host/hook/0b9c1f52-7c1e-4d0a-9a51-3f6f1f0f7a11/run", "https://host/hook/*/run"],
  ["cmd:OPENAI_API_KEY=k1 MODEL=m python3 a.py", "cmd:OPENAI_API_KEY=* MODEL=m python3 a.py"],
  ["cmd:a --password 'two words' --token=k1 --pass k2", "cmd:a --password '*' --token=* --pass *"],
  ["cmd:a -H 'Authorization: Bearer k1'", "cmd:a -H 'Authorization: Bearer *'"],
  [`cmd:a --config '{"apiKey": "k1", "n": 2}'`, `cmd:a --config '{"apiKey": "*", "n": 2}'`],
  ["cmd:a --db postgres://ada:pw@host/db", "cmd:a --db postgres://*@host/db"],
  ["cmd:a sk-abcdefgh -k pre_A1b2C3d4E5f6G7h8I9j0", "cmd:a * -k *"],
  ["cmd:TOKEN=abc a --api-key abc --api-key=abc", "cmd:TOKEN=* a --api-key * --api-key=*"],
  ["cmd:DB_PW=abc KEY_2=abc a --pwd abc --token-prod abc", "cmd:DB_PW=* KEY_2=* a --pwd * --token-prod *"],
  ["cmd:a -k abc -u ada:abc", "cmd:a -k * -u ada:*"],
])("%s", (address, shown) => expect(withSecretsHidden(address)).toBe(shown.replaceAll("*", "[redacted]")));

test.each([
  "http://localhost:8000/v1/agent?model=small",
  "cmd:python3 auth/key.py --model claude-sonnet-4-5-20250929 --max-tokens 400 --auth --verbose",
  "cmd:python3 -u a.py -k 5 -k ./a --key-file a.pem --user ada",
])("%s holds no secret", (address) => expect(withSecretsHidden(address)).toBe(address));

test("a short key under an ordinary name is known by the variable that it came from", () => {
  const env = { CRM_TOKEN: "x7q2", DB_PASSWORD: "postgres", SSH_KEY: "/keys/a.pem", USE_AUTH: "1", REGION: "eu1" };
  const address = "cmd:a -x x7q2 --crm=x7q2 x7q2.py --db postgres -i /keys/a.pem -n 1 eu1";
  expect(withSecretsHidden(address, env)).toBe(address.replace(/x7q2(?= )/g, "[redacted]"));
  expect(scrubberFor(address, env).error("usage: a -k x7q2")).toBe("usage: a -k [redacted]");
});
