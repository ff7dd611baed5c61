import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { kairosJson } from "../support/cli.ts";
import { folderWith } from "../support/files.ts";
import { ADMIN_TOKEN, openHive } from "../support/hive.ts";

/** A server, and a proxy that leads to it whatever host is asked for. */
async function serverBehindProxy() {
  const server = await (await openHive({ env: { KAIROS_ALLOWED_HOSTS: "team.invalid" } })).serve();
  const asked = [];
  const proxy = createServer().on("connect", (request, client) => {
    asked.push(request.url);
    const onward = connect(Number(new URL(server).port), "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    for (const socket of [client, onward]) socket.on("error", () => {});
    client.pipe(onward).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const address = `127.0.0.1:${proxy.address().port}`;
  const list = (KAIROS_URL, variables) => {
    const unset = { http_proxy: "", https_proxy: "", no_proxy: "", HTTP_PROXY: "", HTTPS_PROXY: "", NO_PROXY: "" };
    return kairosJson(folderWith(), ["task", "list"], {
      ...unset,
      KAIROS_URL,
      KAIROS_TOKEN: ADMIN_TOKEN,
      ...variables,
    });
  };
  return { server, address, asked, list };
}

test("a server that only the proxy can reach is reached", async () => {
  const { address, asked, list } = await serverBehindProxy();
  expect(await list("http://team.invalid", { HTTP_PROXY: address })).toMatchObject({ status: "ok", tasks: [] });
  // The tunnel leads to a server without TLS, so this shows only where the request went.
  await list("https://team.invalid", { HTTPS_PROXY: `http://${address}` });
  expect(new Set(asked)).toEqual(new Set(["team.invalid:80", "team.invalid:443"]));
});

test("this machine and the hosts in NO_PROXY are reached directly", async () => {
  const { server, address, asked, list } = await serverBehindProxy();
  expect(await list(server, { HTTP_PROXY: address })).toMatchObject({ status: "ok" });
  const otherSpelling = server.replace("127.0.0.1", "[::ffff:7f00:1]");
  await list(otherSpelling, { HTTP_PROXY: address, NO_PROXY: "example.com, [::ffff:7f00:1]" });
  expect(asked).toEqual([]);
});
