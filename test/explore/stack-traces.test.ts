import fc from "fast-check";
import { expect, test } from "vitest";
import { framesIn } from "../../lib/code/explore/stack-traces.ts";

const read = (text) => framesIn(text).map(({ path, line, name }) => `${path}:${line ?? ""} ${name ?? ""}`.trim());

test.each([
  [
    "Python",
    `Traceback (most recent call last):
  File "C:\\Users\\Ann Lee\\shop\\main.py", line 3, in <module>
    cart.total()
  File "/venv/lib/site-packages/shop/cart.py", line 12, in total
ValueError: no`,
    ["/venv/lib/site-packages/shop/cart.py:12 total", "C:/Users/Ann Lee/shop/main.py:3"],
  ],
  [
    "IPython and pytest",
    "~/shop/cart.py in total(self, count)\nFile ~/shop/tax.py:7, in Tax.rate(self)\nshop/money.py:40: in __add__",
    ["shop/money.py:40 __add__", "~/shop/tax.py:7 rate", "~/shop/cart.py: total"],
  ],
  [
    "Node",
    `TypeError: x is not a function
    at Cart.total [as sum] (/app/dist/cart.js:12:5)
    at async Cart.#load (file:///app/src/cart.ts?t=1:30:9)
    at new Cart (C:\\my app\\cart.js:4:1)
    at Object.<anonymous> (/app/main.js:1:1)
    at /app/main.js:9:2`,
    [
      "/app/dist/cart.js:12 total",
      "file:///app/src/cart.ts:30 #load",
      "C:/my app/cart.js:4 Cart",
      "/app/main.js:1",
      "/app/main.js:9",
    ],
  ],
  [
    "Java",
    `\tat app//com.shop.Cart$Line.lambda$total$0(Cart.java:12)
\tat com.shop.Cart.<init>(Cart.java:5) ~[shop.jar:1.0]
\tat java.base/java.lang.Thread.run(Thread.java:833)`,
    ["com/shop/Cart.java:12 total", "com/shop/Cart.java:5 Cart", "java/lang/Thread.java:833 run"],
  ],
  [
    "Go",
    `goroutine 1 [running]:
example.com/shop.(*Cart).Total.func1(0xc000012345, {0x1, 0x2})
\t/go/pkg/mod/example.com/shop@v1.2.0/cart.go:12 +0x1d
main.sum[...](...)
\t/app/main.go:8`,
    ["/go/pkg/mod/example.com/shop@v1.2.0/cart.go:12 Total", "/app/main.go:8 sum"],
  ],
  [
    "Rust",
    `thread 'main' panicked at src/cart.rs:12:5:
   3: <shop::cart::Cart as shop::Priced>::total::{{closure}}
             at ./src/cart.rs:12:5
   4:     0x55d0c0 - shop::main::h0123456789abcdef
             at /app/src/main.rs:4:9`,
    ["src/cart.rs:12", "./src/cart.rs:12 total", "/app/src/main.rs:4 main"],
  ],
  [
    "Ruby",
    "/app/lib/cart.rb:12:in `block (2 levels) in empty?': no (RuntimeError)\n\tfrom lib/till.rb:3:in 'Shop::Till#ring'",
    ["/app/lib/cart.rb:12 empty?", "lib/till.rb:3 ring"],
  ],
  [
    ".NET",
    `   at Shop.Cart.Total(Int32 count) in C:\\My Shop\\Cart.cs:line 12
   at Shop.Till.<RingAsync>d__3.MoveNext()
   at Shop.Store\`1.Find[T](String key)
   at Shop.Cart..ctor()`,
    ["C:/My Shop/Cart.cs:12 Total", "Shop/Till.cs: RingAsync", "Shop/Store.cs: Find", "Shop/Cart.cs: Cart"],
  ],
  [
    "prose",
    "See `src/cart.ts:12`,\nhttps://example.com/shop/blob/main/tax.py#L7-L9\n#0 /app/Cart.php(3): f()\nat 10:30, v1.2:3",
    ["src/cart.ts:12", "https://example.com/shop/blob/main/tax.py:7", "/app/Cart.php:3"],
  ],
])("the frames of %s are read, the innermost first", (_, text, frames) => {
  expect(read(text)).toEqual(frames);
  expect(read(text.replaceAll("\n", "\r\n"))).toEqual(frames);
});

test("each trace of a report has its own innermost frame", () => {
  const trace = (name) =>
    `Traceback (most recent call last):\n File "a.py", line 1, in main\n File "b.py", line 2, in ${name}`;
  const innermost = framesIn(`${trace("first")}\n${trace("second")}`).filter(({ depth }) => depth === 0);
  expect(innermost.map(({ name }) => name)).toEqual(["first", "second"]);
});

test("a frame is found among any other lines", () => {
  const pieces = fc.constantFrom("at ", "(", ")", ":", "12", ".py", "\\", '"', " in ", "\n", "a", "<", "é");
  const noise = fc.string({ unit: pieces, maxLength: 60 });
  fc.assert(
    fc.property(noise, noise, (before, after) => {
      expect(read(`${before}\n    at total (/app/cart.js:12:5)\n${after}`)).toContain("/app/cart.js:12 total");
    }),
    { seed: 1 },
  );
});
