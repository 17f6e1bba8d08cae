// What Pi's pi-agent-core exports and Tau does not have.

import { lacking, lackingValue } from "../host/lacking.ts";

// How Pi names itself to providers, and the client of its proxy server
export const DEFAULT_AGENT_IDENTITY = lackingValue("DEFAULT_AGENT_IDENTITY");
export const streamProxy = lacking("streamProxy");
