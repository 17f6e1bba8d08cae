import { availableParallelism } from "../node/os.ts";

export const navigator = {
	hardwareConcurrency: availableParallelism(),
	language: "en-US",
	languages: ["en-US"],
	platform: process.platform,
	userAgent: `Node.js/${Number.parseInt(process.versions.node, 10)}`,
};
