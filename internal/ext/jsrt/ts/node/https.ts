import { callable } from "../engine/callable.ts";
import { initAgent, Agent as PlainAgent } from "../http/agent.ts";
import { clientOf } from "../http/client.ts";
import { SecureServer } from "../http/server.ts";

const Agent = callable(class Agent extends PlainAgent {}, initAgent);

const https = {
	Agent,
	Server: SecureServer,
	globalAgent: new Agent({ keepAlive: true }),
	createServer: (...args: ConstructorParameters<typeof SecureServer>) => new SecureServer(...args),
};

export default Object.assign(
	https,
	clientOf("https:", () => https.globalAgent),
);
