import { expect, it } from "vitest";
import { fileWith } from "../../test/support/folders.js";
import { readTable } from "./table.js";

const OPTIONS = { columns: ["orderId", "note"], required: ["orderId"] };
const read = async (text: string, name = "a.csv") => (await readTable(fileWith(name, text), OPTIONS)).rows;

it.each([
  ["commas", 'orderId,note\n007,"a, b; c"\n008,\n'],
  ["semicolons", 'orderId;note\n007;"a, b; c"\n008;\n'],
  ["tabs", "orderId\tnote\n007\ta, b; c\n008\t\n"],
  ["a sep= line", "sep=|\norderId|note\n007|a, b; c\n008|\n"],
  ["title rows", 'Orders, "as of May\n\nnote\norderId,note\n007,"a, b; c"\n008\n'],
  ["empty rows", 'orderId,note\n\n007,"a, b; c"\n,\n008,\n,,\n'],
  ["header case and spaces", ' Order ID , NOTE \n 007 , "a, b; c"\n008, \n'],
  ["reordered and extra columns", 'note,mine,order_id\n"a, b; c",x,007\n,y,008\n'],
  ["a repeated header", 'orderId,note\n007,"a, b; c"\norderId,note\n008,\n'],
  ["a code fence", '```csv\norderId,note\n007,"a, b; c"\n008,\n```\n'],
  ["JSON Lines", '{"Order ID":"007","note":"a, b; c"}\n{"orderId":"008"}\n'],
])("reads the same rows with %s", async (_, text) => {
  expect((await read(text)).map(({ cells }) => cells)).toEqual([
    { orderId: "007", note: "a, b; c" },
    { orderId: "008" },
  ]);
});

it("gives each row the line that it starts on", async () => {
  const linesOf = async (text: string, name?: string) => (await read(text, name)).map(({ line }) => line);
  expect(await linesOf('Title\norderId,note\n1,"two\nlines"\n\n2,x\n')).toEqual([3, 6]);
  expect(await linesOf('[\n{"orderId": 1,\n"note": [{}]},\n\n{"orderId": 2}]', "a.json")).toEqual([2, 5]);
  expect(await linesOf('// Orders\n/* of May */\n[\n{"orderId": 1}]', "a.json")).toEqual([4]);
});

it.each([
  ["note\nx\n", "line 1: orderId: this column is missing"],
  ["orderId,noet\n1,x\n", 'Did you mean "note"?'],
  ["orderId,Note (short)\n1,x\n", 'Did you mean "note"?'],
  ["orderId,Order ID\n1,2\n", "given twice"],
  ["orderId,note\n1,a\n2,a, b\n", "line 3: this row has 3 cells, but the header has 2"],
  ['orderId,note\n1,a\n2,"open\n3,b\n', "line 3: a double quote is not closed"],
  ['orderId,note\n1,"open\n2,é\n3,"b"\n', "line 2: a double quote is not closed"],
  ['{"orderId":1}\n{"orderId":NaN}\n', "Write null"],
  ["orderId,note,fee\n1,a,2\nTotal,,2\n", "line 3: this looks like a row of totals"],
  ['{"orderId":1}\n[2]\n', "line 2: this row is not an object"],
])("refuses a table that cannot be trusted (%#)", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});
