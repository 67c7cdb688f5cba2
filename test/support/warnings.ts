import { onTestFinished, vi } from "vitest";

/** The process warnings of the current test, as they are given, without the folder of the file that they name. */
export function warningsGiven(): string[] {
  const given: string[] = [];
  const spy = vi.spyOn(process, "emitWarning").mockImplementation((warning) => {
    given.push(String(warning).replace(/^\S*\//, ""));
  });
  onTestFinished(() => spy.mockRestore());
  return given;
}
