import { expect, test } from "vitest";
import { documentsOf } from "../../lib/code/search/document.ts";
import { tokenize } from "../../lib/code/search/tokenizer.ts";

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

test("the rows of a file stay as they are", () => {
  const names = { name: "addItem", qualified_name: "shop.Cart.addItem" };
  const spans = [{ ordinal: 0, kind: "method", ...names, start_line: 1, text_end: 1 }];
  const lines = ["addItem(item) { item; item }"];
  const documents = documentsOf({ path: "src/my_cart.ts", first_line: 1, lines, spans });
  expect(documents.spans).toEqual([
    {
      ordinal: 0,
      words: "add item item item item",
      extras: "additem mycart ¦src ¦my ¦cart ¦ts ¦mycart §additem §cartadditem ¶add ¶item",
    },
  ]);
  expect(documents.postings.get("item")).toEqual({ count: 4, spans: [0] });
});
