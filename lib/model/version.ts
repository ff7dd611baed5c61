import manifest from "../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

/**
 * Raise it when a client and a server of different releases can no longer upload to each other. A
 * client sends it in the address, and the server then answers with its own.
 */
export const PROTOCOL = 3;
