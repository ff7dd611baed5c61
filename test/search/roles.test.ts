import { expect, test } from "vitest";
import { asksFor, roleOf } from "../../lib/code/search/roles.ts";

test.each([
  ["src/main/java/com/example/Shop.java", undefined],
  ["app/src/main/kotlin/org/acme/demo/spec/Shop.kt", undefined],
  ["src/com/example/demo/Shop.java", undefined],
  ["src/cache/store.ts", undefined],
  ["lib/min-heap.ts", undefined],
  ["src/test/java/com/example/Shop.java", "test"],
  ["src/main/java/com/example/ShopTest.java", "test"],
  ["examples/shop/src/main/java/com/acme/Shop.java", "example"],
  ["vendor/github.com/pkg/errors/errors.go", "borrowed"],
  ["static/jquery-3.7.1.js", "borrowed"],
  ["ios/Pods/Alamofire/Session.swift", "borrowed"],
  ["api/shop.pb.go", "borrowed"],
  ["lib/user.g.dart", "borrowed"],
  ["docs/conf.py", "document"],
])("the role of %s is %s", (path, role) => expect(roleOf({ path, kind: "code" })).toBe(role));

test.each([
  ["websocket protocol upgrade", false],
  ["prototype pollution", false],
  ["compatible versions", false],
  ["generated protobuf stubs", true],
  ["vendored copy of six", true],
])("whether %s asks for borrowed files is %s", (query, asks) => expect(asksFor("borrowed", query)).toBe(asks));
