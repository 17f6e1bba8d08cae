// What Pi's pi-coding-agent exports and Tau does not have.

import { lacking } from "../host/lacking.ts";
import { lackingClass } from "../host/patches.ts";

const startTau = "Start the tau command instead, for example with RpcClient.";
const useBash = "Tau has the bash tool on every system.";

// The command and its modes, which are written in Go
export const main = lacking("main", startTau);
export const parseArgs = lacking("parseArgs", startTau);
export const runRpcMode = lacking("runRpcMode", startTau);

// Classes that Pi's own screen and sessions are made of
export const ArminComponent = lackingClass("ArminComponent");
export const ExtensionRunner = lackingClass("ExtensionRunner");
export const InteractiveMode = lackingClass("InteractiveMode");
export const SettingsSelectorComponent = lackingClass("SettingsSelectorComponent");

// PowerShell
export const createLocalPowerShellOperations = lacking("createLocalPowerShellOperations", useBash);
export const createPowerShellTool = lacking("createPowerShellTool", useBash);
export const createPowerShellToolDefinition = lacking("createPowerShellToolDefinition", useBash);
export const getPowerShellConfig = lacking("getPowerShellConfig", useBash);

// Pi's examples, which do not come with Tau
export const getExamplesPath = lacking("getExamplesPath", "Use getDocsPath.");
