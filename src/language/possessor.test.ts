import { expect, it } from "vitest";
import { lastPossessor } from "./possessor.js";

it.each([
  ["Her email is ", "someone else"],
  ["My brother's name is Bo Berg, zip ", "someone else"],
  ["Look at the account of my aunt: ", "someone else"],
  ["My neighbour is ", "someone else"],
  ["I am asking about my cousin ", "someone else"],
  ["I bought it for my niece, ", "mentioned"],
  ["My husband is away, and the email on the order is ", "mentioned"],
  ["It is for my dad's birthday and he loves it. Details: ", "mentioned"],
  ["Her name is Bo. The order is under ", "mentioned"],
  ["Her name is Bo and my name is ", "speaker"],
  ["My son broke it. I'm ", "speaker"],
  ["The zip is ", undefined],
  ["He perdido el recibo, mi correo es ", undefined],
])("gives what follows %j to %s", (words, expected) => expect(lastPossessor(words)).toBe(expected));
