import { expect, test } from "vitest";
import { outline, structureOf } from "../structure.ts";

const GUIDE = `=======
 Guide
=======

Install
=======
Call :func:\`~shop.total\`, and see :doc:\`the API <../api>\` and :ref:\`other\`.

The \`\`Cart\`\` class
------------------

An example::

    Not a title
    -----------

=====  =====
A      B
=====  =====

----------

Use
===
.. autoclass:: shop.Cart
`;

test("titles nest in the order in which their styles first occur", async () => {
  expect(outline(await structureOf("docs/guide.rst", GUIDE))).toEqual([
    "1-25 section Guide",
    "5-21 section Guide > Install",
    "9-21 section Guide > Install > The Cart class",
    "23-25 section Guide > Use",
  ]);
});

test("roles, literals and autodoc mention code, and :doc: links to a page", async () => {
  expect((await structureOf("docs/guide.rst", GUIDE)).references.uses).toEqual([
    [1, "mentions", "shop.total", 7],
    [1, "links_to", "api.rst", 7],
    [2, "mentions", "Cart", 9],
    [3, "mentions", "shop.Cart", 25],
  ]);
});
