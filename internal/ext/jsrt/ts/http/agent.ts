// How connections are made. Go makes and keeps them, so an agent is only a set of options.

import { needsNode } from "../engine/builtins.ts";
import { callable } from "../engine/callable.ts";
import { EventEmitter } from "../node/events.ts";

type Pem = string | Uint8Array | (string | Uint8Array)[];

export interface ConnectionOptions {
	ca?: Pem;
	cert?: Pem;
	key?: Pem;
	servername?: string;
	rejectUnauthorized?: boolean;
	keepAlive?: boolean;
	timeout?: number;
}

/** Going on without one of these could reach another host, or trust one that the caller would not. */
const onlyOnNode =
	"createConnection lookup localAddress proxyEnv checkServerIdentity secureContext pfx passphrase crl requestCert SNICallback";

export function tlsOptions(options: ConnectionOptions) {
	const lacking = onlyOnNode.split(" ").find((name) => Reflect.get(options, name));
	if (lacking) throw needsNode(`The option ${lacking} of node:http`);
	const text = (pem: Pem = []) => [pem ?? []].flat().map(toText).join("\n");
	const checked = options.rejectUnauthorized ?? process.env.NODE_TLS_REJECT_UNAUTHORIZED !== "0";
	const { ca, cert, key, servername = "" } = options;
	return { ca: text(ca), cert: text(cert), key: text(key), servername, unchecked: checked === false };
}

function toText(pem: string | Uint8Array): string {
	return typeof pem === "string" ? pem : new TextDecoder().decode(pem);
}

class PlainAgent extends EventEmitter {
	declare options: ConnectionOptions;

	constructor(options?: ConnectionOptions) {
		super();
		initAgent(this, options);
	}

	/** Go closes a connection once it has been idle for five seconds. */
	destroy(): void {}
}

export function initAgent(agent: Agent, options: ConnectionOptions = {}): void {
	const state = { sockets: {}, freeSockets: {}, requests: {}, maxSockets: Number.POSITIVE_INFINITY };
	Object.assign(agent, state, { options: { ...options }, keepAlive: options.keepAlive ?? false });
}

export type Agent = PlainAgent;
export const Agent = callable(PlainAgent, initAgent);

export function optionsOf(agent: Agent | false | undefined): ConnectionOptions {
	if (!agent) return {};
	if ("addRequest" in agent || "createConnection" in agent)
		throw needsNode("An agent of node:http that makes its own connections");
	return agent.options;
}
