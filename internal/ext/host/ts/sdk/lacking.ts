// Extensions that Pi offers to sessions of the SDK, and Tau does not.

function lacking(name: string, way: string): () => never {
	return () => {
		throw new Error(`${name} is not part of Tau's SDK. ${way}`);
	};
}

const useTheCommand = "Run tau --mode rpc for a session with the bundled extensions.";

export const createMcpExtension = lacking("createMcpExtension", useTheCommand);
export const createToolSearchExtension = lacking(
	"createToolSearchExtension",
	"Activate the tools that the model needs.",
);
export const createCodemodeExtension = lacking("createCodemodeExtension", "Let the model call the tools directly.");
