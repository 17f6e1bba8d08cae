import { bind } from "../engine/go.ts";
import { Agent } from "../http/agent.ts";
import { ClientRequest, clientOf } from "../http/client.ts";
import { IncomingMessage } from "../http/incoming.ts";
import { OutgoingMessage, validateHeaderName, validateHeaderValue } from "../http/outgoing.ts";
import { Server, ServerResponse } from "../http/server.ts";

const http = {
	Agent,
	ClientRequest,
	IncomingMessage,
	OutgoingMessage,
	Server,
	ServerResponse,
	METHODS: "CONNECT DELETE GET HEAD OPTIONS PATCH POST PUT QUERY TRACE".split(" "),
	STATUS_CODES: bind<() => Record<number, string>>("http.statusTexts")(),
	maxHeaderSize: 16384,
	globalAgent: new Agent({ keepAlive: true }),
	createServer: (...args: unknown[]) => new Server(...args),
	validateHeaderName,
	validateHeaderValue,
};

export default Object.assign(
	http,
	clientOf("http:", () => http.globalAgent),
);
