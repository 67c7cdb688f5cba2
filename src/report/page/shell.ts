import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { Interruption } from "../../base/errors.js";
import { printable } from "../../base/text.js";
import { packagePath } from "../../load/bundled.js";

const attribute = (text: string): string => text.replace(/[&"<]/g, (char) => `&#${char.charCodeAt(0)};`);
const allowed = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

function built(name: string): string {
  const path = packagePath("dist", "web", name);
  if (!existsSync(path)) throw new Interruption(`The viewer is not built: ${path} is missing. Run: npm run build`);
  return readFileSync(path, "utf8");
}

/**
 * The app as one HTML document that needs no other file. Its policy lets only its own script and styles run.
 * With `run`, it shows that run alone. An `inlined` page never uses the network: it reads the `dataBlock`s after it.
 */
export function appPage({ run, inlined = false }: { run?: string; inlined?: boolean }): string {
  const script = built("app.js").replace(/<(?=\/script|!--)/gi, "\\x3c");
  const styles = built("app.css");
  const policy = [
    "default-src 'none'",
    `script-src ${allowed(script)}`,
    `style-src ${allowed(styles)}`,
    `connect-src ${inlined ? "'none'" : "'self'"}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `<!doctype html>
<html lang="en"${run === undefined ? "" : ` data-run="${attribute(run)}"`}${inlined ? " data-inlined" : ""}>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tausim</title>
<link rel="icon" href="data:,">
<style>${styles}</style>
<script type="module">${script}</script>
<body>
<noscript>This page needs JavaScript.</noscript>
`;
}

/** A value for an inlined page. With no `<` left in it, no text can end the element. */
export function dataBlock(address: string, value: unknown): string {
  const json = printable(JSON.stringify(value)).replaceAll("<", "\\u003c");
  return `<script type="application/json" id="${attribute(address)}">${json}</script>\n`;
}
