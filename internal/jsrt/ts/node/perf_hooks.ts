import { missing } from "../engine/builtins.ts";
import { now } from "../engine/loop.ts";

export const performance = {
	now,
	timeOrigin: Date.now() - now(),
	mark: missing("performance.mark"),
	measure: missing("performance.measure"),
};
