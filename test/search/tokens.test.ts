import { expect, test } from "vitest";
import { indexWords } from "../../lib/code/rank/indexed-words.ts";
import { tokenize } from "../../lib/code/rank/tokenizer.ts";

// If these change, raise the version of the index of words, so that every workspace rebuilds it.

test.each([
  ["RotatingFileHandler", "rotat file handler", "rotatingfilehandler"],
  ["parseHTTPResponse userIDs", "pars http respons user id", "parsehttpresponse userids"],
  ["__init__ MAX_SIZE utf8", "init max size utf 8", "maxsize utf8"],
  ["can't --dry-run", "can t dry run", ""],
  ["running tests", "run test", "running tests"],
  ["Café Заказ", "cafe заказ", ""],
  ["订单状态", "订单 单状 状态", "态"],
])("the tokens of %s stay as they are", (text, words, wholes) => {
  const tokens = tokenize(text);
  expect([tokens.words.join(" "), tokens.wholes.join(" ")]).toEqual([words, wholes]);
});

test("what is indexed of a file stays as it is", () => {
  const names = { name: "addItem", qualified_name: "shop.Cart.addItem" };
  const spans = [{ ordinal: 0, kind: "method", ...names, start_line: 1, end_line: 1, text_end: 1 }];
  const lines = ["addItem(item) { item; item } // one of many"];
  const outline = { references: { imports: [{ module: ["/src/tax"], name: "rate", line: 1 }] } };
  const file = { path: "src/my_cart.ts", language: "typescript", kind: "code", parse_status: "ok" };
  const { record, ...indexed } = indexWords({ ...file, number: 0, first_line: 1, lines, spans, outline });
  expect({ ...indexed, record: record.split("\0") }).toMatchInlineSnapshot(`
    {
      "entryBase": 25984552140800,
      "imports": "/src/tax/rate",
      "record": [
        "add item additem on one of mani many mycart §additem §cartadditem ¶add ¶item",
        "[0,"method","addItem","shop.Cart.addItem",1,1]",
        "!""""$&' #%()*+,-",
      ],
      "terms": "add item additem on one of mani many mycart §additem §cartadditem ¶add ¶item ¡item ¦src ¦my ¦cart ¦ts ¦mycart ¤tazx7o ¤mdu06b ¤kind¤code ¤kind¤method ¤language¤typescript ¤module¤mycart ¤imports¤",
    }
  `);
});
