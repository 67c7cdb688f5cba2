import { expect, it } from "vitest";
import { codeBlock } from "./markdown.js";

it("fences text with more backticks than it holds", () => {
  expect(codeBlock("a\n````\n@all")).toBe("`````text\na\n````\n@all\n`````");
});
