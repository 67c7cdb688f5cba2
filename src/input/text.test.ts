import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { fileWith, folderWith } from "../../test/support/folders.js";
import { warningsGiven } from "../../test/support/warnings.js";
import { readText } from "./text.js";

const TEXT = "café “12 €”\nnext\n";

it.each([
  ["a byte order mark", Buffer.from(`\ufeff${TEXT}`)],
  ["CRLF", Buffer.from(TEXT.replaceAll("\n", "\r\n"))],
  ["CR", Buffer.from(TEXT.replaceAll("\n", "\r"))],
  ["UTF-16LE", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["UTF-16LE without a mark", Buffer.from(TEXT, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ["UTF-16BE without a mark", Buffer.from(TEXT, "utf16le").swap16()],
  ["Windows-1252", Buffer.from("caf\xe9 \x9312 \x80\x94\nnext\n", "latin1")],
  ["gzip", gzipSync(TEXT)],
])("reads %s as the same text", (_, bytes) => {
  expect(readText(fileWith("a.txt", bytes))).toBe(TEXT);
});

it.each([
  [" \n", "the file is empty"],
  [Buffer.from("PK\x03\x04sheet"), "binary file"],
  [Buffer.from("一,b\n", "utf16le"), "Save it as UTF-8"],
  [gzipSync(TEXT).subarray(0, 20), "damaged or cut short"],
  ["x".repeat(2000), "over the limit"],
  [gzipSync("x".repeat(2000)), "over the limit"],
])("refuses unusable content (%#)", (content, message) => {
  expect(() => readText(fileWith("a.txt", content), { maxBytes: 1000 })).toThrow(message);
});

it.each(["utf8", "latin1"] as const)("reads %s whose only accent is far down the file", (encoding) => {
  const text = `${"plain row\n".repeat(30_000)}naïve\n`;
  expect(readText(fileWith("a.txt", Buffer.from(text, encoding))).slice(-6)).toBe("naïve\n");
});

it("tells a missing file from a folder", () => {
  const folder = folderWith();
  expect(() => readText(`${folder}/a.txt`)).toThrow(`${folder}/a.txt: no such file`);
  expect(() => readText(folder)).toThrow("this is a folder");
});

it("says once that a file was read as Windows-1252, and nothing of UTF-8 or UTF-16", () => {
  const warnings = warningsGiven();
  const folder = folderWith({
    "old.txt": Buffer.from("Grüße, café", "latin1"),
    "new.txt": `${TEXT}\ufffd`,
    "wide.txt": Buffer.from(TEXT, "utf16le"),
  });
  for (const name of ["old.txt", "./old.txt", "new.txt", "wide.txt"]) readText(`${folder}/${name}`);
  expect(warnings).toEqual([expect.stringMatching(/^old\.txt: .*read as Windows-1252/)]);
});

it.each([
  ["a stray byte", "Inés\nZoë ", [0xe9], "Inés\nZoë \ufffd\n"],
  ["a character cut short", "Inés\n", [0xe2, 0x82], "Inés\n\ufffd\n"],
  ["a byte order mark and no other accent", "\ufeffAda\n", [0xff], "Ada\n\ufffd\n"],
])("keeps the rest of a UTF-8 file with %s, and names the line", (_, before, damage, text) => {
  const warnings = warningsGiven();
  expect(readText(fileWith("a.txt", Buffer.from([...Buffer.from(before), ...damage, 10])))).toBe(text);
  expect(warnings).toEqual([expect.stringMatching(/^a\.txt: read as UTF-8.* on line 2\./)]);
});

it("takes Windows-1252 for what it is when two of its letters happen to form a UTF-8 character", () => {
  warningsGiven();
  expect(readText(fileWith("a.txt", Buffer.from("\x84gro\xdf\x93 f\xfcr", "latin1")))).toBe("„groß“ für");
});
