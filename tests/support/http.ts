import { once } from "node:events";
import { type IncomingMessage, request as plain } from "node:http";
import { type RequestOptions, request as secure } from "node:https";
import { text } from "node:stream/consumers";

/** Unlike fetch, this may set Host and Origin, choose its own address, and trust a certificate. */
export async function http(url: string, options: RequestOptions & { body?: string } = {}) {
  const sent = (url.startsWith("https") ? secure : plain)(url, { agent: false, ...options }).end(
    options.body,
  );
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}
