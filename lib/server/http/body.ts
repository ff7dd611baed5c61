import { HiveError } from "../../model/errors.ts";

function tooLarge(limit: number): HiveError {
  return new HiveError(
    "too_large",
    `A request's body may have ${limit} bytes, after decompression. Send less at once.`,
  );
}

function limited(limit: number): TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > limit) throw tooLarge(limit);
      controller.enqueue(chunk);
    },
  });
}

export async function readText(request: Request, limit: number): Promise<string> {
  const length = request.headers.get("content-length");
  const encoding = request.headers.get("content-encoding")?.toLowerCase() ?? "identity";
  if (Number(length) > limit) throw tooLarge(limit);
  if (encoding !== "identity" && encoding !== "gzip")
    throw new HiveError("invalid", "Send the body plain, or with gzip.");
  // The usual request has said how long it is, and is much quicker to read without streams.
  if (encoding === "identity" && length !== null && !request.headers.has("transfer-encoding")) return request.text();

  let stream = request.body?.pipeThrough(limited(limit));
  if (encoding === "gzip") stream = stream?.pipeThrough(new DecompressionStream("gzip")).pipeThrough(limited(limit));
  let text = "";
  for await (const chunk of stream?.pipeThrough(new TextDecoderStream()) ?? []) text += chunk;
  return text;
}

/** A JSON body, plain or gzipped. Reading stops at `limit` bytes, however small the compressed form is. */
export async function readJson(request: Request, limit: number): Promise<unknown> {
  try {
    return JSON.parse((await readText(request, limit)).trim() || "{}");
  } catch (error) {
    if (error instanceof HiveError) throw error;
    throw new HiveError(
      "invalid",
      error instanceof SyntaxError ? "The body is not valid JSON." : "The body is cut short or damaged.",
    );
  }
}
